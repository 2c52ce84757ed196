"""What every scenario is given."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent
PROJECT = SOURCES.parent.parent


@dataclass(frozen=True)
class Bench:
    jar: Path
    binary: Path
    contenders: list[str]
    """Those that were asked for, or none."""
    options: list[str]
    """For each Sluice's command line."""
    rounds: int
    seconds: int
    warm_up: int
    stress_seconds: int
    scale: float
    work: Path

    def scaled(self, size: int) -> int:
        return max(1, round(size * self.scale))

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work))

    def sluices(self, store: str = "sqlite") -> list[str]:
        """The Sluices that were asked for. Otherwise the binary on this store, or the jar where there is no binary."""
        asked = [name for name in self.contenders if name.startswith(("native-", "jar-"))]
        return asked or [f"{'native' if self.binary.exists() else 'jar'}-{store}"]
