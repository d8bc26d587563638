"""`llama-server` for a machine that has none: the same server, from a wheel. Takes MODEL PORT CONTEXT KEY."""

import sys
import threading

import xllamacpp

if __name__ == "__main__":
    settings = xllamacpp.CommonParams()
    settings.model.path, settings.port, settings.n_ctx = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    settings.hostnames, settings.api_keys, settings.n_parallel = ["127.0.0.1"], [sys.argv[4]], 1
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = 1
    server = xllamacpp.Server(settings)
    threading.Event().wait()
