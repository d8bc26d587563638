"""A Ray cluster of two one-core nodes that only this machine can reach, for the tests and the benchmark.

It prints the environment that a job needs to join, as JSON. For each line that it then reads, it kills a summarizing
worker. It stops when its input ends.
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def serve(home):
    environment = {
        "HOME": home,  # for the cluster's token
        "RAY_AUTH_MODE": "token",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, Ray then uses only 127.0.0.1
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_TMPDIR": home,
        "RAY_worker_niceness": "0",  # at Ray's 15, a busy machine gives them no time
    }
    os.environ.update(environment)
    # Without this file the head node asks the clouds' metadata addresses where it runs, even with statistics off.
    Path(home, "ray_bootstrap_config.yaml").write_text("{}")
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    try:
        node = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "include_log_monitor": False}
        cluster.add_node(include_dashboard=False, no_monitor=True, **node)
        cluster.add_node(**node)
        print(json.dumps({**environment, "RAY_ADDRESS": cluster.address}), flush=True)
        for _ in sys.stdin:
            kill_worker()
            print("killed", flush=True)
    finally:
        cluster.shutdown()


def kill_worker():
    """The one that has worked most, which has chunks in hand."""
    import psutil  # Ray brings it

    workers = [child for child in psutil.Process().children(recursive=True) if "MapWorker" in child.name()]
    max(workers, key=lambda worker: worker.cpu_times().user).kill()


if __name__ == "__main__":
    with TemporaryDirectory(prefix="ray", dir="/tmp") as folder:  # a socket's path must be short
        serve(folder)
