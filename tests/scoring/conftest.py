import pytest

from tests.harness.london import London


@pytest.fixture(scope="session")
def london(shared_data):
    return London(shared_data)
