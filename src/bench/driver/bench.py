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
    released: Path | None
    """Another build to compare with, a jar or a binary."""
    released_client: Path | None
    """The folder of its Node client."""
    contenders: list[str]
    """Those that were asked for, or none."""
    options: list[str]
    """For each Sluice's command line."""
    rounds: int
    seconds: int
    warm_up: int
    stress_seconds: int
    faults: int
    seed: int
    scale: float
    work: Path

    def scaled(self, size: int) -> int:
        return max(1, round(size * self.scale))

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.work))

    def sluices(self, *stores: str) -> list[str]:
        """Those that were asked for. Otherwise the binary, or the jar if there is none, on these stores or SQLite."""
        asked = [name for name in self.contenders if name.startswith(("native-", "jar-", "released-"))]
        return asked or [f"{'native' if self.binary.exists() else 'jar'}-{store}" for store in stores or ["sqlite"]]

    def sluice_on_postgres(self) -> str:
        return self.sluices()[0].split("-")[0] + "-postgres"
