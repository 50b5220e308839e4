import pytest

from annotation.errors import Refusal
from modeling.features import pose_file
from tests.services import missing


@pytest.fixture(scope="session")
def pose_path(pytestconfig):
    """The real model, fetched once into pytest's cache."""
    path = pytestconfig.cache.mkdir("pose") / pose_file.NAME
    if not pose_file.is_pose_model(path):
        try:
            pose_file.fetch_pose_model(path)
        except Refusal as refusal:
            missing(str(refusal))
    return path


@pytest.fixture(autouse=True)
def _no_pose_model_unless_given(settings, tmp_path):
    settings.MODELS_DIR = tmp_path / "models"
