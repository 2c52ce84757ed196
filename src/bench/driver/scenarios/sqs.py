"""The SQS dialect, beside ElasticMQ."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from .. import builds
from ..api import BODY
from ..bench import Bench
from ..contenders import ROOMY, start
from ..figures import heading, show_against
from ..load import warm_up_seconds
from ..nginx import Nginx
from ..process import Process, figure_of, free_port, is_listening
from ..rounds import in_turns


def sqs(bench: Bench, _: Nginx) -> None:
    """send, receive and delete in batches of ten, against ElasticMQ with and without its storage"""
    heading("SQS: messages sent, received and deleted")
    with _elasticmq(bench, storage=True) as stored, _elasticmq(bench, storage=False) as in_memory:
        for name in bench.sluices():
            with start(bench, name, {**ROOMY, "sluice.sqs.account": "123456789012"}) as sluice:
                _messages_a_second(sluice.api.port, warm_up_seconds(bench, sluice.process))
                turns = (partial(_messages_a_second, it, bench.seconds) for it in (stored, sluice.api.port, in_memory))
                on_disk, ours, volatile = in_turns(bench.rounds, *turns)
            show_against(f"{name} against ElasticMQ with its storage on", ours, on_disk, "a s", least=2)
            show_against(f"{name} against ElasticMQ in memory", ours, volatile, "a s")


def _messages_a_second(port: int, seconds: float) -> float:
    return figure_of(builds.node("sqs", port, seconds, json.dumps(BODY)), seconds + 120)


@contextmanager
def _elasticmq(bench: Bench, storage: bool) -> Iterator[int]:
    """Gives its port, once it is warm."""
    port, folder = free_port(), bench.new_folder()
    settings = {
        "rest-sqs.bind-hostname": "127.0.0.1",
        "rest-sqs.bind-port": port,
        "node-address.port": port,
        "messages-storage.enabled": str(storage).lower(),
        "messages-storage.uri": f"jdbc:h2:{folder}/messages",
    }
    options = [f"-D{setting}={value}" for setting, value in settings.items()]
    with Process(["java", *options, "-cp", builds.elasticmq() / "*", "org.elasticmq.server.Main"], folder) as process:
        process.await_ready(lambda: is_listening(port))
        print(f"Warming up ElasticMQ {'with its storage on' if storage else 'in memory'}...")
        _messages_a_second(port, warm_up_seconds(bench, process))
        yield port
