import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("WOUNDGAUGE_SHARED", Path(__file__).parents[2] / "shared"))


@pytest.fixture(scope="session")
def shared():
    """The public photos and sample files, which are not part of the project."""
    if not (SHARED / "data").is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("not run: needs the public data in ../shared")
    return SHARED
