"""The rater API for labelling."""

import pytest
from django.urls import reverse
from rest_framework.test import APIClient

from annotation.labelling import planning, review, schema
from annotation.labelling.examples import Example
from annotation.labelling.models import Label
from tests.annotators import MOOD, make_annotator, make_job, outcome
from tests.factories import make_rater, make_study
from tests.staff import make_staff, signed_in, with_token

pytestmark = pytest.mark.django_db
ASKS = "/api/v1/asks/"


def client_of(token):
    return APIClient(headers={"Authorization": f"Bearer {token}"})


def test_an_annotator_joins_labels_and_is_done():
    job = make_job(attribute={"annotators": 1})
    joined = APIClient().post(
        f"/api/v1/join/{planning.job_link(job).code}/", {"consent": True, "adult": True}
    )
    client = client_of(joined.json()["token"])
    turn = client.post(ASKS).json()
    [ask] = turn["asks"]
    assert [value["name"] for value in turn["attributes"][ask["attribute"]]["values"]] == MOOD["values"]
    url = f"{ASKS}{ask['id']}/label/"
    bad = [{}, {"value": "happy"}, {"value": "sad", "milliseconds": -1}, ["sad"]]
    assert [client.put(url, body).status_code for body in bad] == [400] * 4
    assert client_of(make_annotator(job).token).put(url, {"value": "sad"}).status_code == 404
    assert client.put(f"{ASKS}{10**30}/label/", {"value": "sad"}).status_code == 404
    done = {"asks": [], "attributes": {}, "reason": "done", "progress": {"done": 1, "total": 1}}
    assert client.put(url, {"value": "sad"}).json() == client.put(url, {"value": "sad"}).json() == done
    assert client.put(url, {"value": None}).status_code == 409
    assert outcome(job) == ("agreed", "sad", 1)


def test_rankers_and_annotators_keep_to_their_own_work():
    job = make_job(2)
    assert client_of(make_rater(job.study).token).post(ASKS).status_code == 409
    assert client_of(make_annotator(job).token).post("/api/v1/batches/").status_code == 409


def test_a_gold_question_looks_like_any_other(monkeypatch):
    job = make_job(2)
    review.set_gold(job.attributes.get(), {"0": "calm"})
    monkeypatch.setattr("random.random", lambda: 0)
    response = client_of(make_annotator(job).token).post(ASKS)
    gold, plain = response.json()["asks"]
    assert Label.objects.get(pk=gold["id"]).item.state == "gold"
    assert gold.keys() == plain.keys() and "gold" not in response.text


def test_an_annotator_gets_only_the_media_and_examples_of_what_they_were_asked(
    django_capture_on_commit_callbacks,
):
    study = make_study(2, ("face", "voice"))
    values = ["a", {"name": "b", "example": Example(b"picture", ".jpg", "b.jpg")}]
    with django_capture_on_commit_callbacks(execute=True):
        job = make_job(study=study, attribute={"values": values}, instances=["0"])
    client = client_of(make_annotator(job).token)
    asked, other = study.instances.order_by("name").values_list("key", flat=True)
    example = reverse("label-example", args=[schema.get_attribute(study, "mood").values.last().pk])
    urls = [f"/media/{asked}/face", example, f"/media/{asked}/voice", f"/media/{other}/face"]
    assert [client.head(url).status_code for url in urls] == [404] * 4
    assert client.post(ASKS).json()["attributes"]["mood"]["values"][1]["picture"] == example
    assert [client.head(url).status_code for url in urls] == [200, 200, 404, 404]
    staff, stranger = make_staff(study, "researcher"), make_staff(make_study(0))
    others = [signed_in(staff), with_token(staff), signed_in(stranger), APIClient()]
    assert [one.head(example).status_code for one in others] == [200, 200, 404, 404]
