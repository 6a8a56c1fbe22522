"""The programs under test. ./dev interop builds them, and names their folder in BRINE_BUILD."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

BUILD = Path(__file__).parents[2] / os.environ.get("BRINE_BUILD", "build")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--large", action="store_true", help="also write and read files of more than 4 GiB")


@pytest.fixture(scope="session")
def build() -> Path:
    """The build folder, for tests that need more of it than the command."""
    return BUILD


@pytest.fixture
def brine() -> Callable[..., str]:
    """Runs a command that must succeed, and returns its output."""

    def run(*arguments: object) -> str:
        command = [BUILD / "brine", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="surrogatepass", check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def convert(brine: Callable[..., str], tmp_path: Path) -> Callable[..., Path]:
    """Converts a file to the format of an extension, and returns the path of the result."""

    def run(source: Path, extension: str, *options: object) -> Path:
        target = tmp_path / f"converted{extension}"
        brine("convert", source, target, *options)
        return target

    return run


@pytest.fixture(scope="session")
def samples(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The folder of what write_samples.cpp builds from C++ values."""
    folder = tmp_path_factory.mktemp("samples")
    subprocess.run([BUILD / "tests" / "write_samples", folder], check=True)
    return folder
