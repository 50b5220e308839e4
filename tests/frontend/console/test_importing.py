"""Judgments gathered elsewhere, sent from the browser or through the API."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.labelling import schema
from annotation.labelling.models import Label
from annotation.models import Ranking
from frontend.staff import importing
from scoring.models import ImportedScore
from tests.factories import make_study
from tests.staff import api_of, logged, make_staff, pages_of, signed_in, with_token

RANKINGS = "batch,rater,item,rank\n1,ann,0,1\n1,ann,1,2\n"


@pytest.fixture
def study(db):
    study = make_study(3, groups=["north", "south"])
    schema.save_attribute(study, {"name": "glasses"})
    return study


def sent(text):
    return SimpleUploadedFile("gathered.csv", text.encode())


def send(study, kind, text, **fields):
    client = signed_in(make_staff(study, "manager"))
    return client.post(f"{pages_of(study)}import/", {"kind": kind, "file": sent(text), **fields}, follow=True)


@pytest.mark.parametrize(
    ("kind", "text", "fields", "model"),
    [
        ("rankings", RANKINGS, {"group": "south"}, Ranking),
        ("labels", "item,rater,label\n0,ann,yes\n", {"attribute": "glasses"}, Label),
        ("scores", "id,score\n0,7.5\n", {"group": "south", "task": "F"}, ImportedScore),
    ],
)
def test_a_file_is_imported_and_logged_once(study, kind, text, fields, model):
    assert "0 already there" in send(study, kind, text, **fields).text
    assert "1 already there" in send(study, kind, text, **fields).text
    assert model.objects.count() == 1 and logged(study) == [f"Imported {kind}"]


def test_a_refused_file_is_explained_by_its_own_name_and_adds_nothing(study, monkeypatch):
    page = send(study, "rankings", f"{RANKINGS}2,bo,0,1\n2,bo,nobody,2\n", group="north").text
    assert "gathered.csv, batch “2”" in page and "no instance “nobody”" in page
    monkeypatch.setattr(importing, "SENT_BYTES", 10)
    assert "the limit is" in send(study, "rankings", RANKINGS, group="north").text
    assert not Ranking.objects.exists() and logged(study) == []


def test_the_api_takes_the_same_files(study):
    body = {"holds": "rankings", "file": sent(RANKINGS), "group": "south"}
    answer = with_token(make_staff(study)).post(f"{api_of(study)}imports/", body, format="multipart")
    assert answer.json() == {"summary": "Rankings: 1 added, 0 already there."}
    assert Ranking.objects.get().batch.pool.group.name == "south"
