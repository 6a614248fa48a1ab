import threading
import time

import numpy as np

from vihje.encoders import runtime


def test_one_job_runs_the_network_in_one_thread(monkeypatch):
    monkeypatch.setattr("vihje.cores._share", 1)
    with runtime._workers.__wrapped__() as pool:
        monkeypatch.setattr(runtime, "_workers", lambda: pool)
        threads = set()

        def network(ids):
            threads.add(threading.get_ident())
            time.sleep(0.01)
            return ids

        texts = [[np.ones(3), np.ones(5)], [], [np.ones(4)]]
        assert runtime.run_batched(network, 256, texts, len) == [[3, 5], [], [4]]
    assert len(threads) == 1
