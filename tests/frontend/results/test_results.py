"""Analyses and exports through the console and the API."""

import csv
import io
import re
import zipfile
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image
from playwright.sync_api import expect

from annotation.jobs.inline import run_pending
from annotation.staff.models import AuditEntry
from exports.analyses.sections import SECTIONS
from frontend.results import api
from scoring.estimators.scores import METHODS
from scoring.importing import import_scores
from tests.factories import add_instances, make_rater, make_study, rank
from tests.staff import make_staff, sign_in_page, signed_in, with_token

pytestmark = pytest.mark.django_db
PAGES, API = "/console/studies/s/", "/api/v1/studies/s/"


def collect(study, raters=2):
    for _ in range(raters):
        rank(make_rater(study), key=lambda instance: instance.pk)
    run_pending("scores", "certainty", "averages")


@pytest.fixture
def study():
    return make_study(6, slug="s")


@pytest.mark.parametrize("size", [0, 6])
def test_every_analysis_says_what_it_needs_before_there_are_answers(size):
    client = signed_in(make_staff(make_study(size, slug="s"), "researcher"))
    for section in SECTIONS:
        assert 'class="empty"' in client.get(f"{PAGES}analyses/{section.name}/").text
    assert "No scores yet" in client.get(f"{PAGES}report.html").text


@pytest.mark.parametrize("size", [2, 6])
def test_every_analysis_copes_with_one_rater_and_with_imported_scores(size, tmp_path):
    study = make_study(size, ("face", "voice"), slug="s")
    (tmp_path / "scores.csv").write_text("id,score\n0,5\n1,5\n")
    import_scores(study, tmp_path / "scores.csv", task="V")
    collect(study, raters=1)
    client = signed_in(make_staff(study))
    for section in SECTIONS:
        for method in METHODS if section.choices else ["svm"]:
            page = client.get(f"{PAGES}analyses/{section.name}/?method={method}")
            assert page.status_code == 200
            assert not re.search(r"\b(nan|inf|None)\b", page.text), section.name
    assert "Ranking SVM or imported scores" in client.get(f"{PAGES}report.html").text


def test_analyses_keep_their_query_count_and_say_when_they_lag(study):
    client = signed_in(make_staff(study))

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for section in SECTIONS:
                assert client.get(f"{PAGES}analyses/{section.name}/").status_code == 200
        return len(captured)

    collect(study)
    few = queries()
    assert "Newer answers" not in client.get(f"{PAGES}analyses/").text
    add_instances(study, 3)
    rank(make_rater(study))
    assert "Newer answers" in client.get(f"{PAGES}analyses/").text
    assert "does not hold the newest answers" in client.get(f"{PAGES}report.html").text
    collect(study, 1)
    assert queries() == few


def test_the_api_gives_an_analysis_its_figure_and_its_numbers(study, monkeypatch):
    monkeypatch.setattr(api, "MOST_ROWS", 5)
    collect(study)
    client = with_token(make_staff(study, "researcher"))
    assert "certainty" in [each["name"] for each in client.get(f"{API}analyses/").json()["results"]]
    table, forecast, intervals = client.get(f"{API}analyses/certainty/?method=thurstone&target=0.85").json()[
        "exhibits"
    ]
    assert (table["header"][-1], table["figure"]) == ("More batches to reach 0.85", None)
    assert (table["rows"][0][:4], intervals["rows"]) == (["all", "Face", 2, 2], None)
    assert client.get(f"{API}analyses/certainty/intervals.csv").text.count("\n") == 7
    assert "Thurstone" in table["caption"]
    figure = client.get(f"{API}analyses/certainty/{forecast['figure']}", HTTP_ACCEPT="image/svg+xml")
    assert ElementTree.fromstring(figure.content)[0].text == forecast["title"]
    assert figure["Content-Disposition"] == 'attachment; filename="s-forecast.svg"'
    (row,) = csv.DictReader(io.StringIO(client.get(f"{API}analyses/certainty/reliability.csv").text))
    assert (row["Raters"], row["Batches"]) == ("2", "2")
    for path, status in {
        "nothing/": 404,
        "certainty/nothing.svg": 404,
        "certainty/reliability.svg": 404,
        "certainty/?target=nan": 400,
        "certainty/?target=1": 400,
        "certainty/?method=elo": 400,
    }.items():
        assert client.get(f"{API}analyses/{path}").status_code == status, path


def test_an_export_is_asked_for_followed_downloaded_and_deleted_through_the_api(study):
    client = with_token(make_staff(study, "manager"))
    assert client.post(f"{API}exports/", {"extras": ["originals"]}).status_code == 400
    asked = client.post(f"{API}exports/", {})
    address = f"{API}exports/{asked.json()['id']}/"
    assert (asked.status_code, asked.json()["state"], asked.json()["extras"]) == (202, "waiting", ["xlsx"])
    assert client.get(f"{address}dataset.zip").status_code == 409
    run_pending("export")
    (ready,) = client.get(f"{API}exports/").json()["results"]
    assert ready == client.get(address).json()
    content = client.get(ready["file"]).getvalue()
    assert len(content) == ready["size"]
    assert "s/dataset.xlsx" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    assert client.get(ready["file"], HTTP_RANGE="bytes=10-").getvalue() == content[10:]
    outsider = with_token(make_staff(make_study(0, slug="other")))
    assert outsider.get(ready["file"].replace("/s/", "/other/")).status_code == 404
    assert client.delete(address).status_code == 204
    assert client.get(ready["file"]).status_code == 404
    actions = set(AuditEntry.objects.filter(study=study).values_list("action", flat=True))
    assert actions == {"Exported the dataset", "Downloaded an export", "Deleted an export"}


def test_owners_get_recruitment_ids_beside_pseudonyms(study):
    recruited, _ = make_rater(study), make_rater(study)
    study.raters.filter(pk=recruited.pk).update(outside_id="=5f3a")
    text = signed_in(make_staff(study)).get(f"{PAGES}recruitment-ids.csv").text
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["rater"], row["recruitment_id"]) == (recruited.pseudonym, "'=5f3a")
    assert AuditEntry.objects.get(study=study).action == "Downloaded the recruitment ids"


def test_a_researcher_clicks_through_to_a_figure_and_an_export(live_server, page, study):
    collect(study)
    complaints = []
    page.on("console", lambda message: complaints.append(message.text) if "Policy" in message.text else None)
    sign_in_page(page, live_server.url, make_staff(study, "researcher"))
    page.goto(f"{live_server.url}{PAGES}analyses/")
    page.get_by_role("link", name="Certainty").click()
    page.get_by_label("Estimator").select_option("Plackett-Luce")
    page.get_by_label("Reliability to reach").fill("0.97")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_text("More batches to reach 0.97")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as SVG").first.click()
    svg = ElementTree.parse(download.value.path()).getroot()
    assert svg[0].text == "What more batches would bring"
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as PNG").first.click()
    picture = Image.open(download.value.path())
    assert (picture.format, picture.width) == ("PNG", 4 * int(svg.get("width")))
    assert (0, 114, 178) in {colour for _, colour in picture.convert("RGB").getcolors(2**24)}
    assert complaints == []
    assert Axe().run(page).response["violations"] == []

    page.get_by_role("link", name="Exports").click()
    page.get_by_label("The pictures and voices").check()
    page.get_by_role("button", name="Make an export").click()
    expect(page.get_by_role("cell", name="Waiting")).to_be_visible()
    run_pending("export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download", exact=True).click()
    assert sum("/media/" in name for name in zipfile.ZipFile(download.value.path()).namelist()) == 6
    assert Axe().run(page).response["violations"] == []
