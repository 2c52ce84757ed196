import os
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from ...._command import add_arguments, supervise
from ..._backend import backends
from ..._worker import ALIAS


class Command(BaseCommand):
    help = "Runs the project's tasks in child processes, and replaces each that hangs or crashes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--backend", metavar="ALIAS", help="which of TASKS (default: the first that is Sluice's)")
        add_arguments(parser)

    def handle(self, *args: object, backend: str | None, **options: Any) -> None:
        aliases = [each.alias for each in backends() if backend in (None, each.alias)]
        if not aliases:
            raise CommandError(f"TASKS[{backend or 'default'!r}] needs the BACKEND sluice.django.Backend")
        os.environ[ALIAS] = aliases[0]
        if code := supervise(["sluice.django._worker:worker"], options):
            raise CommandError("the worker has failed", returncode=code)
