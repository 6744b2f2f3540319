import pytest

from woundgauge.process import running_server
from woundgauge_verification.protocols.visits import request_from


@pytest.fixture(scope="session")
def assess(local_client):
    """Assesses a course written as in the scenarios."""
    return lambda text: local_client.assess_healing(**request_from(text))


@pytest.fixture(scope="package")
def web_server():
    with running_server("--web", "0") as server:
        yield server
