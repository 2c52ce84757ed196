"""A worker whose jobs are lists of things to log and do. QUEUE is in the environment."""

import ctypes
import os
import time
from pathlib import Path

from sluice import Worker

worker = Worker(queues=[os.environ["QUEUE"]], concurrency=12, lease=5)


@worker.job("chat")
def chat(job):
    for action in job.input:
        match action:
            case ["say", text]:
                job.log(text)
            case ["count", lines, padding]:
                for number in range(1, lines + 1):
                    job.log(f"{number}{padding}")
            case ["odd"]:
                job.log("lone \ud800")
                job.log(None)
            case ["step", name]:
                job.step(name, lambda: 7)
                job.progress(1, 2)
            case ["await", gate]:
                while not Path(gate).exists():
                    time.sleep(0.02)
            case ["await cancel"]:
                while not job.cancelled:
                    time.sleep(0.02)
            case ["block"]:
                ctypes.PyDLL(None).sleep(3600)
            case ["crash"]:
                os._exit(1)
            case ["fail"]:
                raise ValueError("as told")


worker.run()
