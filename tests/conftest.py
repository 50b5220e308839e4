import os

import pytest
from hypothesis import settings as hypothesis_settings

from tests.harness.london import shared_data_folder

pytest_plugins = ["tests.services"]

# Playwright keeps an event loop running in the main thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
# Commands that tests start in other processes run on the real settings.
os.environ["DJANGO_SETTINGS_MODULE"] = "likewise.settings"

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real faces, voices, outfits and crowd labels."""
    folder = shared_data_folder()
    if not folder.is_dir():
        pytest.skip(f"No test data at {folder}; set LIKEWISE_TEST_DATA.")
    return folder


@pytest.fixture(autouse=True)
def _own_media_folder(settings, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("media")
