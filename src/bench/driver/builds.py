"""Installs the Node programs and ElasticMQ and builds the Java programs, under target/bench."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from .bench import PROJECT, SOURCES
from .process import run

MAVEN = [PROJECT / "mvnw", "-B", "-q"]


def sluice_jar() -> None:
    print("Building the jar...")
    run([*MAVEN, "-Dquick", "-Dmaven.test.skip", "package"], timeout=600, cwd=PROJECT)


def node(program: str, *arguments: object, client: Path | None = None) -> list[object]:
    """The command that runs one of the programs in src/bench/node, with this checkout's client or another."""
    folder = _built("node", "node", ["npm", "install", "--no-audit", "--no-fund", "--no-package-lock"])
    command = ["node", folder / f"{program}.js", *arguments]
    return ["env", f"BENCH_CLIENT={client}", *command] if client else command


def elasticmq() -> Path:
    """The folder of its jars."""
    return _built("elasticmq", "elasticmq", [*MAVEN, "dependency:copy-dependencies"]) / "target/dependency"


def relay(native: bool) -> Path:
    quarkus = ElementTree.parse(PROJECT / "pom.xml").findtext("{*}properties/{*}quarkus.version")
    command = [*MAVEN, f"-Dquarkus.version={quarkus}", f"-Dquarkus.native.enabled={str(native).lower()}", "package"]
    if native:
        return _built("relay", "relay-native", command) / "target/relay-runner"
    return _built("relay", "relay-jar", command) / "target/quarkus-app/quarkus-run.jar"


def embedded_race() -> list[object]:
    """The command that runs src/bench/embedded, on the libraries of this checkout as it is now."""
    folder = PROJECT / "target/bench/embedded"
    # They are installed in a repository of its own, so that the user's keeps whatever it has.
    maven = [*MAVEN, f"-Dmaven.repo.local={folder}-repository", f"-Dmaven.repo.local.tail={Path.home()}/.m2/repository"]
    run([*maven, "-Dquick", "-Dmaven.test.skip", "install", "-pl", "src/embedded", "-am"], timeout=600, cwd=PROJECT)
    shutil.rmtree(folder, ignore_errors=True)
    _built("embedded", folder.name, [*maven, "package", "dependency:copy-dependencies"])
    return ["java", "-cp", f"{folder}/target/classes:{folder}/target/dependency/*", "dev.sluice.race.Race"]


def _built(sources: str, name: str, command: Sequence[object]) -> Path:
    """Builds a copy of the sources, unless it has since they changed."""
    folder = PROJECT / "target/bench" / name
    stamp = folder / ".built"
    changed = max(file.stat().st_mtime for file in (SOURCES / sources).rglob("*"))
    if not stamp.exists() or stamp.stat().st_mtime < changed:
        print(f"Preparing {name}...")
        shutil.copytree(SOURCES / sources, folder, dirs_exist_ok=True)
        run(command, timeout=1800, cwd=folder)
        stamp.touch()
    return folder
