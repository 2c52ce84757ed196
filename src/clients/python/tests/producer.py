"""The producer that the black-box suite runs. Arguments: URL, queue, and what to do."""

import sys
from datetime import UTC, datetime, timedelta

from sluice import Client, SluiceError, step

url, queue, task = sys.argv[1:]
client = Client(url)

if task == "one":
    print(client.submit("echo", "café", queue=queue)["id"])
elif task == "fields":
    client.declare("echo")
    options = {"queue": queue, "key": "acme", "unique": "only", "priority": 7, "labels": {"order_id": "4711"}}
    client.submit("echo", "first", delay=timedelta(hours=1), expires="2h", **options)
    job = client.submit("echo", "second", on_duplicate="replace", delay=3600, expires="2h", **options)
    dated = client.submit(
        "echo",
        queue=queue,
        run_at=datetime(2035, 1, 1, tzinfo=UTC),
        expires_at=datetime(2035, 1, 2, tzinfo=UTC),
        timeout=90,
        retry={"attempts": 4, "backoff": 1.5, "max_backoff": 60},
    )
    print(job["id"], client.cancel(dated["id"])["id"])
elif task == "workflow":
    batch = client.batch(
        [
            step("split", 150, queue=queue, name="split"),
            step("gather", queue=queue, name="gather", after=["split"]),
            step("echo", queue=queue, after=["gather"], when="failed"),
        ]
    )
    counts = client.get_batch(batch["id"], wait=120)["counts"]
    print(client.get(batch["jobs"][1])["result"], counts["cancelled"])
elif task == "refused":
    try:
        client.submit("echo", queue=queue, priority=99)
    except SluiceError as error:
        print(error.status, error)
