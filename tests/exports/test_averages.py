import io
from base64 import b64decode

import numpy as np
import pytest
from django.core.files.storage import default_storage
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from annotation import detection, erasing
from annotation.jobs.inline import run_pending
from annotation.jobs.kinds import no_progress
from annotation.models import Stimulus
from exports.analyses.exhibits import Choices
from exports.analyses.sections import find_section, findings_of
from exports.averages import making
from exports.averages.blending import FEWEST_PEOPLE, FRAMES, aligned, bands, blend
from exports.averages.locating import locate
from exports.models import Alignment, Averages
from likewise.demo.drawing.pictures import draw_outfit, draw_portrait
from likewise.demo.people import invent_people
from scoring.importing import import_scores
from scoring.rescoring import rescore_study
from tests.factories import make_study

FACE = FRAMES["face"]


@pytest.mark.parametrize("eyes", [((60, 100), (110, 100)), ((200, 420), (520, 300)), ((400, 90), (330, 150))])
def test_both_points_land_on_the_frames_whatever_the_size_and_tilt(eyes):
    picture = Image.new("RGB", (601, 700))
    for (x, y), colour in zip(eyes, ("red", "blue"), strict=True):
        ImageDraw.Draw(picture).circle((x, y), 12, colour)
    pixels = np.asarray(aligned(picture, np.divide(eyes, picture.width), FACE)).astype(int)
    for channel, goal in zip((0, 2), FACE.points, strict=True):
        ys, xs = np.nonzero(pixels[..., channel] - pixels[..., 1] > 128)
        assert (xs.mean(), ys.mean()) == pytest.approx(goal, abs=1.5)


@given(st.lists(st.integers(0, 40), max_size=120))
def test_every_band_has_enough_different_people_each_once(people):
    found = bands(people)
    assert bool(found) == (len(set(people)) >= FEWEST_PEOPLE)
    assert all(len({people[at] for at in band}) == len(band) >= FEWEST_PEOPLE for band in found)
    places = [at for band in found for at in band]
    assert places == sorted(set(places))


def test_real_faces_moved_and_tilted_average_to_a_face_with_its_eyes_in_place(shared_data):
    rng = np.random.default_rng(0)
    pictures = [
        Image.open(path).rotate(rng.uniform(-6, 6), translate=tuple(rng.uniform(-70, 70, 2)))
        for path in sorted((shared_data / "london" / "neutral").iterdir())[:12]
    ]
    average = np.asarray(blend((aligned(each, locate(each, "face"), FACE) for each in pictures), FACE))
    eyes = detection.find_eyes(average, detection.main_face(average))
    np.testing.assert_allclose(eyes, FACE.points, atol=4)


def test_a_body_is_placed_by_its_head_wherever_it_stands():
    outfit = draw_outfit(invent_people(1)[0])
    heads = []
    for shift in (0, 45):
        picture = Image.new("RGB", (outfit.width + 60, outfit.height + 60), outfit.getpixel((0, 0)))
        picture.paste(outfit, (shift, shift))
        head, feet = np.multiply(locate(picture, "dressing"), picture.width) - shift
        assert feet[1] - head[1] > 0.7 * outfit.height
        heads.append(head)
    np.testing.assert_allclose(*heads, atol=0.015 * outfit.height)


@pytest.fixture
def pictured(db, tmp_path):
    """Instances 0 to 9 have a red mark and low scores, 10 to 19 a blue one and high scores, 20 no picture."""
    study = make_study(21)
    face = draw_portrait(invent_people(1)[0])
    for number, stimulus in enumerate(Stimulus.objects.order_by("instance")[:20]):
        ImageDraw.Draw(face).rectangle((0, face.height * 0.7, *face.size), "red" if number < 10 else "blue")
        face.save(data := io.BytesIO(), "JPEG")
        stimulus.file = default_storage.save(f"{study.pk}/{number}.jpg", data)
        stimulus.save()
    (tmp_path / "scores.csv").write_text("id,score\n" + "".join(f"{n},{1 + n * 0.4}\n" for n in range(21)))
    import_scores(study, tmp_path / "scores.csv")
    rescore_study(study)
    return study


def test_averages_follow_the_scores_and_go_with_an_erased_instance(pictured):
    assert findings_of(pictured, find_section("averages"), Choices()).pending
    assert run_pending("averages") == 1
    low, high = (
        np.asarray(Image.open(io.BytesIO(b64decode(band["jpeg"])))) for band in Averages.objects.get().bands
    )
    assert low[..., 0].mean() > high[..., 0].mean() + 5
    findings = findings_of(pictured, find_section("averages"), Choices())
    (figure,) = findings.exhibits
    assert [row[2:] for row in figure.rows] == [(1, pytest.approx(4.6), 10), (5, pytest.approx(8.6), 10)]
    assert "1 picture in which no eyes were found" in figure.caption
    assert not findings.pending

    erasing.erase_instance(pictured.instances.get(name="0"))
    assert (Averages.objects.count(), Alignment.objects.count()) == (0, 20)
    pictured.instances.filter(name__startswith="1").update(person="one person")
    run_pending("scores", "averages")
    findings = findings_of(pictured, find_section("averages"), Choices())
    assert findings.exhibits == []
    assert "10 different people" in findings.notes[0]


def test_an_average_is_not_stored_if_somebody_in_it_is_erased_meanwhile(pictured):
    def erase_late(done, total, note=""):
        if note == "Averaging pictures" and done:
            erasing.erase_instance(pictured.instances.get(name="0"))
            rescore_study(pictured)

    making.average_study(pictured, erase_late)
    assert not Averages.objects.exists()
    making.average_study(pictured, no_progress)
    assert [band["pictures"] for band in Averages.objects.get().bands] == [19]
