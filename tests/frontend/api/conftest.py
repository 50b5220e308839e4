import pytest

from tests.factories import make_study
from tests.staff import api_of, make_staff, with_token


@pytest.fixture
def study(db):
    return make_study(4, raters_per_instance=2)


@pytest.fixture
def owner(study):
    return make_staff(study)


@pytest.fixture
def api(owner):
    return with_token(owner)


@pytest.fixture
def at(study):
    return api_of(study)
