from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner
from playwright.sync_api import expect

from annotation.erasing import erase_instance
from annotation.jobs.inline import run_pending
from annotation.models import Stimulus
from annotation.video.models import Candidate, Video
from likewise.commands import extract
from tests.factories import make_study
from tests.footage import Shot, tune, write_audition, write_video
from tests.samples import picture
from tests.staff import make_staff, sign_in_page, signed_in, with_token

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(scope="module")
def audition(shared_data, tmp_path_factory):
    return write_audition(tmp_path_factory.mktemp("footage") / "Zoë's audition.mp4", shared_data)


@pytest.fixture
def stored_files(settings):
    return lambda: [path.suffix for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()]


def drag(page, handle, across, down):
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + across, box["y"] + box["height"] / 2 + down)
    page.mouse.up()


def test_a_curator_makes_an_instance_from_an_uploaded_video(page, live_server, audition):
    study = make_study(0, groups=["east", "west"])
    sign_in_page(page, live_server.url, make_staff(study, "manager"))
    page.goto(f"{live_server.url}/console/studies/{study.slug}/videos/")
    page.get_by_label("Choose videos").set_input_files(audition)
    page.get_by_text("Waiting for a worker").wait_for()
    run_pending("video")
    page.reload()
    page.get_by_role("link", name=audition.name).click()
    for label in ("Face at 0:0", "Outfit at 0:0", "Voice from 0:0"):
        page.get_by_role("radio", name=label).check()
    drag(page, page.locator("#face [data-sides='11']"), -20, -30)
    drag(page, page.locator("#voice [data-sides='1']"), -90, 0)
    page.get_by_label("Crop of the outfit").press("ArrowRight")
    assert Axe().run(page).violations_count == 0
    page.get_by_label("Rated by").select_option("west")
    page.get_by_role("button", name="Accept instance").click()
    expect(page.get_by_label("Id", exact=True)).to_have_value("Zoë's audition-02", timeout=60_000)
    assert page.locator("[data-used-by]").count() == 3
    run_pending("pick")
    page.reload()
    page.get_by_text("Added", exact=True).wait_for()

    instance = study.instances.get()
    assert (instance.name, instance.group.name) == ("Zoë's audition-01", "west")
    made = {stimulus.modality: stimulus.details for stimulus in instance.stimuli.all()}
    proposed = dict(Candidate.objects.values_list("modality", "proposal"))
    left, top, right, bottom = made["face"]["video"]["crop"]
    assert [left, top] == proposed["face"][:2]
    assert right < proposed["face"][2] and bottom < proposed["face"][3]
    assert (made["face"]["width"], made["face"]["height"]) == (right - left, bottom - top)
    assert made["dressing"]["video"]["crop"][0] > proposed["dressing"][0]
    assert 6 <= made["dressing"]["video"]["start"] < 8
    cut = made["voice"]["video"]
    assert (cut["name"], cut["start"]) == (audition.name, proposed["voice"][0])
    assert 1 < made["voice"]["seconds"] <= cut["end"] - cut["start"] + 0.01 < 4


def test_the_life_of_a_video_through_the_api(audition, stored_files):
    study = make_study(0)
    manager = make_staff(study, "manager")
    client, videos = with_token(manager), f"/api/v1/studies/{study.slug}/videos/"

    def upload(query, data):
        return client.put(f"{videos}upload/?{query}", data, content_type="application/octet-stream")

    assert "leads out" in upload("name=../a.mp4", b"x").json()["detail"]
    for query, data in [
        ("name=a.mp4", None),
        ("name=b.mp4", None),
        ("name=c.mp4&min_width=700", None),
        ("name=d.mp4", b"x"),
    ]:
        assert upload(query, data or audition.read_bytes()).status_code == 202
    run_pending("video")
    good, *refused = client.get(videos).json()["results"]
    for video, cause in zip(
        refused, ["same footage as a.mp4", "640 pixels wide", "d.mp4 is damaged"], strict=True
    ):
        assert cause in video["problem"]
        assert cause in signed_in(manager).get(f"/console/studies/{study.slug}/videos/").text
    assert (good["state"], len(stored_files())) == ("ready", 6)
    assert ".mp4" not in stored_files()

    video = f"{videos}{good['id']}/"
    found = {one["modality"]: one["id"] for one in client.get(f"{video}candidates/").json()["results"]}
    elsewhere = make_study(0)
    theirs = with_token(make_staff(elsewhere))
    assert theirs.get(f"{video}candidates/".replace(study.slug, elsewhere.slug)).status_code == 404

    def pick(name, **choices):
        return client.post(f"{video}picks/", {"name": name, "choices": choices})

    wrong = pick(
        "x", face={"candidate": found["voice"]}, voice={"candidate": found["voice"], "edges": [1, 99]}
    )
    assert ["no face" in wrong.json()["problems"][0], "within" in wrong.json()["problems"][1]] == [True, True]
    assert pick("x", face={"candidate": found["face"]}).status_code == 202
    assert "already has a face" in pick("x", face={"candidate": found["face"]}).json()["problems"][0]
    assert pick("x", voice={"candidate": found["voice"]}).status_code == 202
    assert pick("y", dressing={"candidate": found["dressing"]}).status_code == 202
    run_pending("pick")
    assert study.instances.get(name="x").stimuli.count() == 2

    erase_instance(study.instances.get(name="x"))
    assert list(Candidate.objects.values_list("modality", flat=True)) == ["dressing"]
    assert client.delete(video).status_code == 204
    assert sorted(stored_files()) == [".jpg", ".png"]
    assert Stimulus.objects.get().source_name.startswith("a.mp4#t=")


def test_the_command_goes_on_after_a_bad_video_and_scans_each_once(audition, tmp_path):
    (tmp_path / "bad.mp4").write_text("not a video")
    arguments = [str(tmp_path / "bad.mp4"), str(audition), str(audition), "--study", "new"]
    assert "--adults-with-rights" in str(CliRunner().invoke(extract.command, arguments).exception)
    result = CliRunner().invoke(extract.command, [*arguments, "--adults-with-rights"])
    assert "bad.mp4 is damaged" in str(result.exception)
    assert result.stdout.endswith(f"/console/studies/new/videos/{Video.objects.get().pk}/\n")


def test_without_a_study_the_command_writes_files_and_their_times(audition, tmp_path):
    result = CliRunner().invoke(
        extract.command, [str(audition), str(audition), "--out", str(tmp_path)], catch_exceptions=False
    )
    header, *rows = (line.split(",") for line in result.stdout.splitlines())
    assert header == ["video", "modality", "time", "start", "end", "file"]
    assert sorted(row[1] for row in rows) == sorted(["dressing", "face", "voice"] * 2)
    assert sorted(Path(row[-1]) for row in rows) == sorted(tmp_path.glob("*/*"))


def test_a_recording_that_breaks_off_is_scanned_and_named(tmp_path):
    study = make_study(0)
    path = write_video(tmp_path / "tape.ts", [Shot(2, [picture()], tune(2))])
    path.write_bytes(path.read_bytes()[:-100])
    for where in (["--out", str(tmp_path / "out")], ["--study", study.slug]):
        result = CliRunner().invoke(extract.command, [str(path), *where], catch_exceptions=False)
        assert "Note: tape.ts seems cut short" in result.stderr
    client, videos = signed_in(make_staff(study, "manager")), f"/console/studies/{study.slug}/videos/"
    for page in (videos, f"{videos}{study.videos.get().pk}/"):
        assert "tape.ts seems cut short" in client.get(page).text
