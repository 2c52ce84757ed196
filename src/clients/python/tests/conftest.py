"""The tests need a Sluice at SLUICE_URL. SLUICE_TOKEN has the scope `admin`, and SUBMIT_TOKEN only `submit`."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from uuid import uuid4

import pytest
from sluice import _tasks
from sluice._connection import Connection
from sluice._values import encode

PROJECT = Path(__file__).parent / "project"
PATIENCE = int(os.environ.get("PATIENCE", "120"))


@pytest.fixture
def name():
    """One that no type or queue has."""
    return f"n{uuid4().hex}"


@pytest.fixture
def api():
    connection = Connection(os.environ["SLUICE_URL"], None)
    return lambda method, path, body=None: connection.send(method, path, None if body is None else encode(body))


@pytest.fixture(autouse=True)
def forget_tasks(monkeypatch):
    monkeypatch.setattr(_tasks, "defined", {})


@pytest.fixture(scope="session")
def jobs():
    """The tasks of the Django project."""
    sys.path.insert(0, str(PROJECT))
    os.environ |= {"DJANGO_SETTINGS_MODULE": "settings", "PROJECT_URL": os.environ["SLUICE_URL"]}
    import_module("django").setup()
    return import_module("jobs")


@pytest.fixture(scope="module")
def django_worker(jobs):
    """It knows Sluice's URL only from the settings."""
    command = [sys.executable, "-m", "django", "sluice_worker", "--processes=1", "--concurrency=4"]
    with subprocess.Popen(command, cwd=PROJECT, env=os.environ | {"SLUICE_URL": "wrong"}) as worker:
        yield
        worker.terminate()
    assert worker.returncode == 0
