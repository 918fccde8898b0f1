import threading
import time

from patchbench.backends.interface import Background, CheckJob

JOB, PATIENCE = CheckJob(None, {}, None, None, 1), 10


def test_one_job_runs_at_a_time_until_it_is_called_off_and_then_another_may():
    background, started, log = Background(), threading.Semaphore(0), []

    def work(job):
        log.append("began")
        started.release()
        deadline = time.monotonic() + PATIENCE
        try:
            while time.monotonic() < deadline:
                job.on_tick(0, False)
                time.sleep(0.005)
            log.append("was not called off")
        finally:
            log.append("ended")

    for _ in range(2):
        background.start_if_idle(work, JOB)
        assert started.acquire(timeout=PATIENCE)
        background.start_if_idle(work, JOB)
        background.close()
    assert log == ["began", "ended"] * 2
