"""Prints a job's events, and then its log. Arguments: its id, and `async` for the AsyncClient."""

import asyncio
import sys

from sluice import AsyncClient, Client

SHOWN = {"state": ["state"], "progress": ["done", "total"], "log": ["attempt", "text"], "step": ["name", "state"]}


def show(event):
    print(event["event"], *(event["data"][field] for field in SHOWN[event["event"]]), flush=True)


async def follow(client, id):
    async for event in client.events(id):
        show(event)
    return await client.logs(id)


id = sys.argv[1]
if sys.argv[2:]:
    lines = asyncio.run(follow(AsyncClient(), id))
else:
    for event in Client().events(id):
        show(event)
    lines = Client().logs(id)
for line in lines:
    print("kept", line["attempt"], line["text"])
