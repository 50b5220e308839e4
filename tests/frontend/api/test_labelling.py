import io

import pytest

from annotation.jobs.inline import run_pending
from tests import samples
from tests.annotators import make_job, outcome, vote
from tests.factories import make_study
from tests.staff import logged, pages_of, signed_in

MOOD = {
    "name": "mood",
    "modality": "face",
    "question": "Mood?",
    "values": [{"name": "sad"}, {"name": "glad"}],
}


@pytest.fixture
def study(db):
    return make_study(1)


def test_an_attribute_gets_an_example_and_gold_and_then_locks(
    api, at, study, django_capture_on_commit_callbacks
):
    assert [api.post(f"{at}attributes/", MOOD).status_code for _ in range(2)] == [201, 409]
    mood, picture = f"{at}attributes/mood/", io.BytesIO()
    samples.picture().save(picture, "PNG")
    with django_capture_on_commit_callbacks(execute=True):
        api.put(f"{mood}example/?value=sad&filename=a.png", picture.getvalue(), content_type="image/png")
    sad, glad = api.patch(mood, {"annotators": 3}).json()["values"]
    assert api.get(sad["example"]).status_code == 200 and glad["example"] is None
    assert api.put(f"{mood}gold/", {"gold": {"9": "sad"}}).status_code == 400
    assert api.put(f"{mood}gold/", {"gold": {"0": "sad"}}).json() == {"gold": {"0": "sad"}}
    assert api.put(f"{mood}gold/", {"gold": {}}).json() == {"gold": {}}
    api.post(f"{at}labelling/jobs/", {"name": "First"})
    vote(study.labelling_jobs.get(), "sad")
    assert api.patch(mood, {"question": "Other?"}).status_code == api.delete(mood).status_code == 409


def test_a_job_reports_its_progress_and_stays_once_people_have_joined(api, at, study):
    assert "smile" in [each["name"] for each in api.post(f"{at}labelling/default-attributes/").json()]
    made = api.post(f"{at}labelling/jobs/", {"name": "Eyes", "attributes": ["glasses"]}).json()
    api.post(
        f"{at}labelling/jobs/", {"name": "Chosen", "attributes": ["glasses", "smile"], "instances": ["0"]}
    )
    vote(study.labelling_jobs.first(), "yes", "yes")
    listed = api.get(f"{at}labelling/jobs/").json()["results"]
    assert [(job["progress"]["share"], job["instances"]) for job in listed] == [(1, []), (0.5, ["0"])]
    job = f"{at}labelling/jobs/{made['id']}/"
    assert api.delete(job).status_code == 409
    assert api.patch(job, {"status": "closed"}).json() == listed[0] | {"status": "closed"}
    assert api.post(f"{at}links/", {"job": "Eyes"}).json()["activity"] == "label"


def test_staff_settle_what_annotators_could_not_and_the_record_shows_it(api, at, study, owner):
    job = make_job(study=study, attribute={"annotators": 3, "extra_annotators": 0})
    vote(job, "sad", "calm", "glad")
    run_pending("label-quality")
    (case,) = api.get(f"{at}labelling/items/").json()["results"]
    assert case["votes"] == {"sad": 1, "calm": 1, "glad": 1} and case["value"] is None
    assert api.get(f"{at}labelling/quality/").json()["results"][0]["labels"] == 3
    assert [each["agreement"] for each in api.get(f"{at}labelling/annotators/").json()["results"]] == [0] * 3
    settled = api.put(f"{at}labelling/items/{case['id']}/", {"value": "calm"}).json()
    assert (settled["state"], settled["value"], settled["settled_by"]) == ("settled", "calm", owner.username)
    signed_in(owner).post(f"{pages_of(study)}labelling/review/{case['id']}/", {"value": ""})
    assert outcome(job) == ("unresolved", None, 3)
    assert logged(study) == ["Settled a label", "Reopened a label"]
