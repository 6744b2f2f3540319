import os
from pathlib import Path

import pytest

from needs import lacking, program

SHARED = Path(os.environ.get("WOUNDGAUGE_SHARED", Path(__file__).parents[2] / "shared"))


@pytest.fixture(scope="session")
def shared():
    """The public photos and sample files, which are not part of the project."""
    if not (SHARED / "data").is_dir():
        lacking("the public data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def phantom():
    from woundgauge.phantom import draw_phantom

    return draw_phantom(tilt_degrees=20, size=(1200, 900))


@pytest.fixture(scope="session")
def local_client():
    from woundgauge import Client

    return Client()


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    path = program("chromium")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
