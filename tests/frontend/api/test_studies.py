import tomllib
from pathlib import Path

import pytest
from django.core.management import call_command
from django.test import Client

from annotation import batches
from annotation.jobs import presence
from annotation.jobs.models import Heartbeat, Job
from annotation.models import Study
from annotation.staff import audit
from tests.factories import make_rater, make_study, rank
from tests.staff import logged, make_staff, with_token

pytestmark = pytest.mark.django_db


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    paths = Client().get("/api/schema/?format=json").json()["paths"]
    assert "403" in paths["/api/v1/studies/{slug}/raters/"]["get"]["responses"]
    assert "/api/v1/batches/" in paths


def test_whoever_creates_a_study_attests_and_owns_it():
    api, wanted = with_token(make_staff(is_staff=True)), {"slug": "dogs", "groups": ["east", "west"]}
    assert "adults" in api.post("/api/v1/studies/", wanted).json()["detail"]
    wanted["adults_with_rights"] = True
    assert api.post("/api/v1/studies/", wanted).json()["status"] == "draft"
    assert api.post("/api/v1/studies/", wanted).status_code == 400
    groups = api.get("/api/v1/studies/dogs/groups/").json()["results"]
    assert [group["name"] for group in groups] == ["east", "west"]
    assert [each["role"] for each in api.get("/api/v1/studies/dogs/team/").json()["results"]] == ["owner"]
    assert api.put("/api/v1/studies/dogs/status/", {"status": "open"}).status_code == 409


def test_settings_lock_with_the_first_answer_and_change_all_or_none(api, at, study):
    assert api.patch(at, {"question": "Kindest?", "batch_size": 4}).json()["locked"] == {}
    rank(make_rater(Study.objects.get(pk=study.pk)))
    refused = api.patch(at, {"question": "Tallest?", "title": "New"})
    assert refused.status_code == 409 and refused.json()["problems"][0].startswith("question:")
    settings = api.patch(at, {"question": "Kindest?", "raters_per_instance": 3}).json()
    assert (settings["title"], settings["raters_per_instance"]) == ("", 3)
    assert {"question", "batch_size", "voice_seconds"} <= set(settings["locked"])
    details = [entry["detail"] for entry in api.get(f"{at}log/").json()["results"]]
    assert details == ["raters_per_instance: 3", "question: Kindest?; batch_size: 4"]


@pytest.mark.parametrize(
    "change", [{"batch_size": 1}, {"tasks": ["X"]}, {"tau": "nan"}, {"title": "a\0"}, {"batchsize": 5}]
)
def test_a_bad_setting_is_named(api, at, study, change):
    refused = api.patch(at, change)
    assert refused.status_code == 400 and next(iter(change)) in refused.json()["problems"][0]
    assert logged(study) == []


def test_what_was_read_can_be_sent_back(api, at, study):
    assert api.patch(at, api.get(at).json()).status_code == 200
    assert logged(study) == []


def test_pausing_a_task_or_the_study_stops_its_batches():
    study = make_study(4, ("face", "voice"), tasks=["F", "V"])
    api, at = with_token(make_staff(study)), f"/api/v1/studies/{study.slug}/"
    first, second = make_rater(study), make_rater(study)
    api.put(f"{at}status/", {"status": "closed", "task": "F"})
    assert batches.next_batch(first).batch.pool.task == "V"
    assert api.put(f"{at}status/", {"status": "paused", "task": "D"}).status_code == 404
    api.put(f"{at}status/", {"status": "paused"})
    turn = Client().post("/api/v1/batches/", headers={"Authorization": f"Bearer {second.token}"}).json()
    assert turn["reason"] == "wait"
    assert logged(study) == ["Closed task F", "Paused the study"]


def test_the_design_is_estimated_and_downloaded(api, at, study):
    api.patch(at, {"question": 'Who is "best"?\\'})
    needs = api.get(f"{at}estimate/").json()
    assert (needs["raters"], needs["batches"]) == (2, 2)
    design = tomllib.loads(api.get(f"{at}study-file/").text)
    assert (design["slug"], design["question"]) == (study.slug, 'Who is "best"?\\')


def test_a_group_is_capped_and_keeps_its_name_once_declared(api, at, study):
    group = f"{at}groups/{api.post(f'{at}groups/', {'name': 'west', 'max_raters': 1}).json()['id']}/"
    assert api.post(f"{at}groups/", {"name": "West"}).status_code == 409
    make_rater(study, "west")
    details = {"consent": True, "adult": True, "group": "west"}
    assert api.post(f"/api/v1{study.links.get().path}", details).status_code == 409
    assert api.patch(group, {"name": "east"}).status_code == api.delete(group).status_code == 409
    assert api.patch(group, {"max_raters": None}).json()["max_raters"] is None
    assert api.post(f"/api/v1{study.links.get().path}", details).status_code == 201


def test_own_questions_are_answered_on_joining_and_then_only_gain_options(api, at, study):
    age = {"name": "age", "text": "Age?", "options": ["young", "old"], "required": True}
    assert api.put(f"{at}questions/", {"questions": [age]}).json() == {"questions": [age]}
    api.post(f"/api/v1{study.links.get().path}", {"consent": True, "adult": True, "answers": {"age": "old"}})
    assert api.get(f"{at}raters/").json()["results"][0]["answers"] == {"age": "old"}
    assert api.put(f"{at}questions/", {"questions": []}).status_code == 409
    age["options"].append("ancient")
    assert api.put(f"{at}questions/", {"questions": [age]}).status_code == 200


def test_lists_come_in_pages(api, at):
    page = api.get(f"{at}instances/?page_size=3").json()
    assert (page["count"], [each["id"] for each in page["results"]]) == (4, ["0", "1", "2"])
    assert [each["id"] for each in api.get(page["next"]).json()["results"]] == ["3"]


def test_failed_work_is_listed_first_and_retried_and_silent_workers_show(api, at, study):
    Job.objects.create(study=study, kind="scores", state="done")
    failed = Job.objects.create(study=study, kind="export", state="failed", error="The disk is full.")
    assert api.get(f"{at}jobs/").json()["results"][0]["error"] == "The disk is full."
    assert api.post(f"{at}jobs/{failed.pk}/retry/").status_code == 204
    assert api.get(f"{at}jobs/").json()["results"][0]["state"] == "waiting"
    Heartbeat.objects.create(
        name="gone", role=presence.SCHEDULER, seen_at=study.created_at.replace(year=2020)
    )
    machinery = api.get(f"{at}jobs/workers/").json()
    assert machinery["workers"][0]["silent"] and "scheduler is not running" in machinery["outages"][0]


def test_erasing_a_study_takes_its_slug_and_leaves_one_line(
    api, at, study, settings, django_capture_on_commit_callbacks
):
    rank(make_rater(study))
    assert api.delete(f"{at}?confirm=other").status_code == 400
    with django_capture_on_commit_callbacks(execute=True):
        assert api.delete(f"{at}?confirm={study.slug}").status_code == 204
    assert not Study.objects.exists() and list(Path(settings.MEDIA_ROOT).iterdir()) == []
    assert (audit.entries(None)[0].action, audit.entries(None)[0].detail) == ("Erased a study", study.slug)
