import contextlib
import importlib.util
import os
import time
from pathlib import Path

_EVERY = 0.5


class Sources:
    """The Python files under the working directory, and those of the packages that are to be run."""

    def __init__(self, targets: list[str]) -> None:
        # To find a top-level name imports nothing.
        specs = (importlib.util.find_spec(target.partition(":")[0].partition(".")[0]) for target in targets)
        self._roots = {os.getcwd()} | {os.path.dirname(spec.origin) for spec in specs if spec and spec.origin}
        self._seen = self._look()
        self._looked_at = time.monotonic()

    def have_changed(self) -> bool:
        if time.monotonic() < self._looked_at + _EVERY:
            return False
        earlier, self._seen = self._seen, self._look()
        self._looked_at = time.monotonic()
        return earlier != self._seen

    def _look(self) -> dict[Path, int]:
        times = {}
        for root in self._roots:
            for folder, folders, files in os.walk(root):
                is_environment = "pyvenv.cfg" in files or "conda-meta" in folders
                folders[:] = [name for name in folders if name.isidentifier() and name != "node_modules"]
                if is_environment and folder != root:
                    folders.clear()
                for file in (Path(folder, name) for name in files if name.endswith(".py")):
                    with contextlib.suppress(OSError):
                        times[file] = file.stat().st_mtime_ns
        return times
