import sqlite3

from fastapi import FastAPI, HTTPException
from sluice import AsyncClient, SluiceError

from . import tasks
from .database import transaction

PART = 250_000

app = FastAPI()
client = AsyncClient()


@app.post("/orders/{seat}/{email}")
def order(seat: int, email: str) -> dict[str, int]:
    try:
        with transaction() as database:
            [id] = database.execute("INSERT INTO orders VALUES (NULL, ?, ?) RETURNING id", [email, seat]).fetchone()
    except sqlite3.IntegrityError:
        raise HTTPException(409, "the seat is taken") from None
    # After the commit, so that the worker finds the order.
    tasks.send_ticket.submit(id)
    return {"order": id}


@app.post("/primes/{below}")
async def primes(below: int) -> dict[str, list[str]]:
    parts = [await tasks.count_primes.asubmit(start, min(start + PART, below)) for start in range(0, below, PART)]
    return {"jobs": [part["id"] for part in parts]}


@app.post("/codes/{code}")
async def code(code: str) -> dict[str, str]:
    return {"job": (await tasks.check_code.asubmit(code))["id"]}


@app.post("/labels/{text}")
async def label(text: str) -> dict[str, str]:
    return {"job": (await tasks.print_label.asubmit(text))["id"]}


@app.get("/jobs/{id}")
async def job(id: str) -> dict[str, object]:
    try:
        found = await client.get(id)
    except SluiceError as error:
        raise HTTPException(404 if error.refused else 503) from error
    return {"state": found["state"], "result": found["result"]}
