"""Finds a project's tasks. Nothing is ever imported because a job names it."""

import re
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from django import tasks
from django.apps import apps
from django.conf import settings
from django.utils.module_loading import autodiscover_modules

from ._task import Task

_IMPORTS_TASK = re.compile(rb"^(from|import) (django\.tasks|django import .*\btasks|sluice)\b", re.MULTILINE)
_DEFINES_TASK = re.compile(rb"^@[\w.]*task\b", re.MULTILINE)
_NOT_SEARCHED = re.compile(r"tests?|test_.*|conftest|migrations|__main__")

_known: dict[str, Task] = {}


def import_tasks(modules: Sequence[str] | None) -> None:
    """Imports these modules, or else searches: the URLs, each application's `tasks`, and whatever has a @task."""
    if modules is None:
        autodiscover_modules("tasks")
        urls = [settings.ROOT_URLCONF] if getattr(settings, "ROOT_URLCONF", None) else []
        modules = [*urls, *_modules_with_tasks()]
    for module in modules:
        import_module(module)


def imported_tasks() -> dict[str, Task]:
    """Those of any backend, since `using` can send any here."""
    for module in list(sys.modules.values()):
        for value in list(getattr(module, "__dict__", {}).values()):
            # Not isinstance, which would wake Django's lazy objects.
            if issubclass(type(value), tasks.Task):
                task = Task.of(value)
                _known.setdefault(task.type, task)
    return _known


def find_task(type: str, modules: Sequence[str] | None) -> Task | None:
    if type not in _known and type not in imported_tasks():
        import_tasks(modules)
        imported_tasks()
    return _known.get(type)


def _modules_with_tasks() -> Iterator[str]:
    packages = {Path(app.path).resolve(): f"{app.name}." for app in apps.get_app_configs()}
    if name := settings.SETTINGS_MODULE:
        # The project's folder is the one that its settings are imported from, unless they are installed.
        file = Path(sys.modules[name].__file__ or "").resolve()
        root, top = file.parents[name.count(".") + (file.stem == "__init__")], name.partition(".")[0]
        packages |= {root / top: f"{top}."} if root.name.endswith("-packages") else {root: ""}
    # Below these, modules have other names than the search would give them.
    elsewhere = {*packages, *(Path(folder).resolve() for folder in sys.path)}
    for folder, package in packages.items():
        if not package.startswith("django."):
            yield from _search(folder, package, elsewhere)


def _search(folder: Path, package: str, elsewhere: set[Path]) -> Iterator[str]:
    """Reads the source, since to import every module would also run the project's scripts."""
    for path in sorted(folder.glob("*")):
        if not path.stem.isidentifier() or _NOT_SEARCHED.fullmatch(path.stem) or path in elsewhere:
            continue
        if path.suffix == ".py":
            source = path.read_bytes()
            if _DEFINES_TASK.search(source) and _IMPORTS_TASK.search(source):
                yield (package + path.stem).removesuffix(".__init__")
        elif not path.suffix and any(path.glob("*.py")):
            yield from _search(path, f"{package}{path.name}.", elsewhere)
