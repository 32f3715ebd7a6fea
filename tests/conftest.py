import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))

# PyTorch's threads wait by spinning, so beside other tests a run on two is twenty times as slow as on one.
os.environ.setdefault("OMP_NUM_THREADS", "1")

ROOT = Path(__file__).parent.parent


def pytest_addoption(parser):
    parser.addoption("--whole", action="store_true", help="validate every rewritten sentence, not a sample")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    os.environ["TREEREWRITE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("TREEREWRITE_DATA", ROOT.parent / "shared" / "data")).resolve()
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"no treebanks at {folder}: set TREEREWRITE_DATA"
        )
    return folder


@pytest.fixture(scope="session")
def cli():
    def run(*arguments, input=b"", env=None, **options):
        done = subprocess.run(
            [sys.executable, "-m", "treerewrite", *map(str, arguments)],
            input=input.encode() if isinstance(input, str) else input,
            capture_output=True,
            env={**os.environ, **(env or {})},
            timeout=600,
            **options,
        )
        done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        assert "Traceback" not in done.err, done.err
        return done

    return run
