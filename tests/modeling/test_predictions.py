"""From drawn people's files to a model, and from new files to predictions: by command, API and page."""

import csv
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F

from annotation import studies
from annotation.intake.adding import add_instances
from annotation.jobs.inline import run_pending
from annotation.models import Study
from likewise.commands import evaluate, predict
from modeling import evaluating, requests
from modeling.models import PredictionRequest
from modeling.refreshing import refresh_models
from scoring.models import ImportedScore
from tests.factories import make_study
from tests.modeling.portraits import WEARS_GLASSES, draw_portraits
from tests.modeling.studies import give_labels, give_scores, study_with_features
from tests.staff import make_staff, signed_in, with_token

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return draw_portraits(tmp_path_factory.mktemp("drawn"))


@pytest.fixture
def study(files):
    study = studies.create_study(slug="glasses", adults_with_rights=True)
    add_instances(study, files / "face")
    give_scores(study, {"F": 3.0 + 5 * WEARS_GLASSES})
    give_labels(study, "glasses", "face", WEARS_GLASSES)
    return study


def run(command, *arguments):
    result = CliRunner().invoke(command.command, list(map(str, arguments)))
    return list(csv.DictReader(result.stdout.splitlines())), result


def test_the_command_trains_then_predicts_with_errors_beside_and_names_what_it_left_out(study, files):
    rows, result = run(predict, "glasses", files / "new")
    scores = {row["id"]: row for row in rows if row["task"] == "F"}
    assert float(scores["no"]["predicted"]) < 4.5 and float(scores["yes"]["predicted"]) > 6.5
    assert 0 < float(scores["no"]["held_out_mae"]) < float(scores["no"]["baseline_mae"])
    assert {row["id"]: row["predicted"] for row in rows if row["attribute"]} == {"no": "no", "yes": "yes"}
    assert "blank.png: No frontal face was found" in result.stderr
    assert run(predict, "glasses", "--face", files / "new/yes.png")[0][0] == scores["yes"]
    assert "no model of this study" in str(
        run(predict, "glasses", "--voice", files / "new/yes.png")[1].exception
    )
    assert (ImportedScore.objects.count(), study.instances.count()) == (12, 12)


def test_media_that_waits_to_be_prepared_again_is_prepared_before_training(study, files):
    refresh_models(study)
    Study.objects.filter(pk=study.pk).update(crop_faces=not study.crop_faces, media_outdated=True)
    assert run(predict, "glasses", "--face", files / "new/yes.png")[0][0]["version"] == "2"


def test_the_api_and_the_page_hand_files_to_a_worker_and_keep_none(study, files, settings):
    refresh_models(study)
    user = make_staff(study, "researcher")
    client, browser = with_token(user), signed_in(user)

    def upload(name, data=None):
        return {"face": SimpleUploadedFile(name, data or (files / "new/yes.png").read_bytes())}

    asked = client.post("/api/v1/studies/glasses/predictions/", upload("new.png"), format="multipart")
    broken = client.post(
        "/api/v1/studies/glasses/predictions/", upload("cv.png", b"text"), format="multipart"
    )
    page = browser.post("/console/studies/glasses/models/predictions/", upload("<b>.png")).url
    assert (asked.status_code, asked.json()["done"]) == (202, False)
    assert run_pending("prediction") == 3

    [group] = client.get(asked["Location"]).json()["groups"]
    assert (
        group["scores"][0]["predicted"] > 6.5
        and group["scores"][0]["held_out_mae"] < group["scores"][0]["baseline_mae"]
    )
    assert "cv.png" in client.get(broken["Location"]).json()["problems"][0]
    shown = browser.get(page).text
    assert f"<b>{group['scores'][0]['predicted']:.1f}</b>" in shown and "&lt;b&gt;.png" in shown
    assert not list(Path(settings.MEDIA_ROOT).glob("*/predictions/*"))

    other = make_study(2)
    elsewhere = asked["Location"].replace("glasses", other.slug)
    assert with_token(make_staff(other)).get(elsewhere).status_code == 404
    PredictionRequest.objects.update(created_at=F("created_at") - requests.KEPT)
    assert client.get(asked["Location"]).status_code == 404
    assert run_pending("old-predictions") == 1 and not PredictionRequest.objects.exists()


def test_without_a_model_prediction_and_evaluation_say_what_is_missing(files):
    study = study_with_features(12)
    for command, *options in ((predict, "--face", files / "new/yes.png"), (evaluate,)):
        assert "10 different people" in str(run(command, study.slug, *options)[1].exception)
    upload = {"face": SimpleUploadedFile("a.png", b"x")}
    reply = with_token(make_staff(study)).post(
        f"/api/v1/studies/{study.slug}/predictions/", upload, format="multipart"
    )
    assert reply.status_code == 409 and "10 different people" in reply.json()["problems"][0]


def test_the_four_tables_reach_the_command_the_api_and_the_page(monkeypatch):
    monkeypatch.setattr(evaluating, "REPEATS", 1)
    study = study_with_features(12, {"face": 3}, groups=("a", "=b"))
    for group in ("a", "=b"):
        give_scores(study, study.truth.scores, group)
    give_labels(study, "smile", "face", np.arange(12) % 2)
    table2, result = run(evaluate, study.slug)
    assert "Face features: paper v1, 12 of 12 files." in result.stderr
    assert list(table2[0])[:5] == ["group", "task", "method", "mae", "r"]
    assert [row["method"] for row in table2[:7]] == [
        "mean",
        "1nn",
        "ridge",
        "mlp",
        "fat",
        "dfat",
        "dfat-paper",
    ]
    table3 = run(evaluate, study.slug, "--table", "3")[0]
    assert {(row["trained_on"], row["tested_on"]) for row in table3} == {("a", "'=b"), ("'=b", "a")}
    assert run(evaluate, study.slug, "--table", "accuracy")[0][0]["attribute"] == "smile"
    assert (
        run(evaluate, study.slug, "--table", "importance", "--features", "paper")[0][0]["importance"] == "1.0"
    )

    user = make_staff(study, "researcher")
    stored = with_token(user).get(f"/api/v1/studies/{study.slug}/models/evaluation/").json()
    assert [round(row["mae"], 4) for row in stored["within_groups"]] == [float(row["mae"]) for row in table2]
    versions = with_token(user).get(f"/api/v1/studies/{study.slug}/models/").json()["results"]
    assert [(row["group"], row["state"], len(row["held_out"])) for row in versions] == [
        ("=b", "current", 1),
        ("a", "current", 1),
    ]
    page = signed_in(user).get(f"/console/studies/{study.slug}/models/").text
    assert "DFAT, trained on “=b”" in page and f"{float(table2[5]['mae']):.2f}" in page
