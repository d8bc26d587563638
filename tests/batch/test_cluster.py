import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest


def test_two_nodes_with_a_worker_killed_give_the_local_output(
    batch, batch_process, wait_for_work, chats, chat, examples, tmp_path
):
    source = chats(["broken", *({"id": n, "dialogue": chat(n), "shift": n % 3} for n in range(500))])
    template = ["--template", examples / "sales_call.toml"]
    serve = [sys.executable, Path(__file__).with_name("loopback_cluster.py")]
    with subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cluster:
        joining = json.loads(cluster.stdout.readline())
        arguments = [*batch_process, source, tmp_path / "ray.csv", *template, "--ray", joining["RAY_ADDRESS"]]
        with subprocess.Popen(arguments, env=os.environ | joining, stderr=subprocess.PIPE, text=True) as job:
            wait_for_work(job, tmp_path / "ray.csv.resume")
            print(file=cluster.stdin, flush=True)
            assert cluster.stdout.readline() == "killed\n"
            messages = job.stderr.read()
    assert "Wrote 500 summaries" in messages
    assert "Warning" not in messages
    status, local, _, _ = batch(source, *template, output="local.csv")
    assert job.returncode == status == 1
    assert (tmp_path / "ray.csv").read_bytes() == local.read_bytes()


@pytest.mark.parametrize("address", ["local", "ray://127.0.0.1:10001"])
def test_only_the_address_of_a_running_cluster_is_taken(address, batch, chats):
    status, _, _, messages = batch(chats(1), "--ray", address)
    assert status == 2
    assert "HOST:PORT" in messages


def test_a_cluster_that_is_down_is_named_at_once(batch, chats):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        status, _, _, messages = batch(chats(1), "--ray", f"127.0.0.1:{closed.getsockname()[1]}")
    assert status == 1
    assert "No Ray cluster answers" in messages
