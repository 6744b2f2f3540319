import pytest

from verification.made_up import make_dataset


@pytest.fixture
def clinic(tmp_path):
    """22 synthetic wounds and 3 photos without one, each of its own group."""
    return make_dataset(tmp_path / "data" / "clinic")
