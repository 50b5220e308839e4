import pytest
from django.forms import model_to_dict
from django.utils import timezone

from annotation import rows
from annotation.models import Batch, Rater
from tests.factories import make_rater, make_study

pytestmark = pytest.mark.django_db


def fields(row):
    return {field.attname: repr(getattr(row, field.attname)) for field in row._meta.concrete_fields}


def test_rows_are_loaded_exactly_as_the_orm_loads_them(django_assert_num_queries):
    rater = make_rater(make_study(tasks=["F"], title='50% "é"'))
    Rater.objects.update(link=None)
    with django_assert_num_queries(1):
        (loaded,) = rows.select(Rater, "t.id = %s", [rater.pk], ("study", "link"))
        study, link = loaded.study, loaded.link
    expected = Rater.objects.get()
    assert (fields(loaded), fields(study), link) == (fields(expected), fields(expected.study), None)


def test_what_is_inserted_and_updated_reads_back_through_the_orm():
    rater = make_rater(make_study())
    now = timezone.now()
    batch = Batch(pool=rater.study.pools.get(), rater=rater, cards=[3, None], issued_at=now, expires_at=now)
    rows.insert(batch)
    batch.state = "answered"
    rows.update(batch, "state")
    assert model_to_dict(Batch.objects.get()) == model_to_dict(batch)
