import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

SCHEMA = "CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, email TEXT NOT NULL, seat INTEGER UNIQUE)"


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect("shop.sqlite3")) as database, database:
        database.execute(SCHEMA)
        yield database
