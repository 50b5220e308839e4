"""A small study of drawn people with something in every table, stopped in the middle of its work."""

import io
import shutil
from pathlib import Path

import soundfile
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from annotation import batches, excluding, joining, links, studies
from annotation.intake.creating import create_from_file
from annotation.jobs.inline import run_pending
from annotation.labelling.review import set_gold
from annotation.labelling.simulation import Annotators
from annotation.media.sounds import read_sound
from annotation.models import Rater
from annotation.simulation.annotators import simulate_labelling
from annotation.simulation.raters import Crowd, simulate_raters
from annotation.staff import api_tokens, teams, throttle
from annotation.staff.models import ApiToken, Membership
from annotation.tokens import digest
from annotation.uploads import receiving
from annotation.video.extracting import extract
from annotation.video.picking import pick
from exports.stored import request_export
from likewise.demo import truth, voices
from likewise.demo.drawing.pictures import draw_outfit, draw_portrait
from modeling.requests import request_prediction
from scoring.importing import import_scores
from tests.data_folders import FOLDER, RATER_TOKEN, STAFF_TOKEN
from tests.footage import Shot, write_video
from tests.harness.console import EMAIL, PASSWORD

PEOPLE, WITH_OUTFITS = 10, 3


def fill(scratch):
    *people, filmed, uploaded = list(truth.cast().values())[: PEOPLE + 2]
    write_people(people, scratch / "people")
    study, _ = create_from_file(Path(shutil.copy(FOLDER / "study.toml", scratch)))
    administrator = add_staff(study)
    add_video(study, filmed, scratch)
    run_pending("pick")
    add_answers(study, people, scratch)
    run_pending()
    request_export(study, administrator, [])
    request_prediction(study, {"face": SimpleUploadedFile("new.jpg", portrait(uploaded))})
    run_pending()
    leave_work_under_way(study, uploaded)
    return study


def portrait(person):
    file = io.BytesIO()
    draw_portrait(person).reduce(2).save(file, "JPEG")
    return file.getvalue()


def write_people(people, folder):
    for modality in ("face", "dressing", "voice"):
        (folder / modality).mkdir(parents=True)
    for person in people:
        (folder / "face" / f"{person.name}.jpg").write_bytes(portrait(person))
        soundfile.write(folder / "voice" / f"{person.name}.ogg", voices.speak(person), voices.RATE)
    for person in people[:WITH_OUTFITS]:
        draw_outfit(person).save(folder / "dressing" / f"{person.name}.jpg")


def add_staff(study):
    administrator = User.objects.create_superuser(EMAIL, EMAIL, PASSWORD)
    Membership.objects.create(study=study, user=administrator, role="owner")
    token, _ = api_tokens.issue(administrator, "tests")
    ApiToken.objects.filter(pk=token.pk).update(digest=digest(STAFF_TOKEN))
    teams.invite(study, "researcher", "A colleague", administrator)
    throttle.count_try("nobody@example.org", "192.0.2.1")
    return administrator


def add_video(study, person, scratch):
    soundfile.write(scratch / "filmed.wav", voices.speak(person), voices.RATE)
    shot = Shot(3, [Image.open(io.BytesIO(portrait(person)))], read_sound(scratch / "filmed.wav"))
    video = extract(study, write_video(scratch / "audition.mp4", [shot], size=(400, 300), fps=3))
    pick(video, person.name, {"face": {"candidate": video.candidates.filter(modality="face")[0].pk}})


def add_answers(study, people, scratch):
    scores = "".join(f"{person.name},{number + 1}\n" for number, person in enumerate(people))
    (scratch / "scores.csv").write_text(f"id,score\n{scores}")
    import_scores(study, scratch / "scores.csv", "south", "V")
    raters = list(simulate_raters(study, Crowd(raters=4, noise=0.5, seed=0), truth.merit))
    excluding.set_excluded(raters[0], True, "Clicked at random")
    set_gold(study.attributes.get(name="glasses"), {people[0].name: people[0].attributes["glasses"]})
    simulate_labelling(study, Annotators(count=4, seed=0), truth.attribute)


def leave_work_under_way(study, person):
    """A rater who holds a batch, and an upload that waits to be imported."""
    links.create_link(study, kind="prolific", completion_code="DONE", screen_out_code="OUT")
    joined = joining.join(
        studies.join_link(study), consent=True, adult=True, group="north", answers={"hand": "left"}
    )
    Rater.objects.filter(pk=joined.rater.pk).update(token_digest=digest(RATER_TOKEN))
    batches.next_batch(joined.rater)
    picture, upload = portrait(person), receiving.begin(study)
    receiving.receive(upload, f"{person.name}.jpg", io.BytesIO(picture), len(picture))
