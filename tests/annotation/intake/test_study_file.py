import re
import tomllib
from pathlib import Path

import pytest

from annotation import questions
from annotation.errors import Refusal
from annotation.intake.creating import create_from_file
from annotation.intake.sections import sections
from annotation.labelling import planning, schema
from annotation.studies import SETTINGS
from tests.samples import picture, write_media
from tests.staff import make_staff, pages_of, signed_in

pytestmark = pytest.mark.django_db
MANUAL = Path(__file__).parents[3] / "docs" / "study-file.md"
EVERYTHING = """
slug = "all"
instances = "media"
adults_with_rights = true
title = "Zoë's 研究"
question = "Qui est le plus aimable\\u00a0?"
instructions = "Look."
consent = "Line \\"one\\"\\n同意 C:\\\\"
ethics_contact = "board@example.org"
debrief = "Thanks."
language = "zh-hans"
tasks = ["F"]
groups = [{name = "x"}, {name = "y", max_raters = 0, batches_per_rater = 3}]
batch_size = 4
raters_per_instance = 3
batches_per_rater = 9
one_task_per_rater = true
check_every = 5
lease_minutes = 2.5
voice_seconds = 3
level_loudness = false
crop_faces = true
mask_faces = true
tau = 0.5
trial = true
features = {face = "maker/model"}

[[questions]]
name = "age"
text = "How old are you?"
options = ["18 to 29", "30 or more"]
required = true

[[attributes]]
name = "hat"
modality = "face"
question = "A hat?"
ordered = true
annotators = 3
extra_annotators = 0
values = [{name = "no", text = "Bare"}, {name = "yes", example = "hat.png"}]
gold = {"007" = "yes"}

[[labelling]]
name = "Hats"
labels_per_annotator = 40
gold_share = 0.2
attributes = ["hat"]
instances = ["007", "b"]
groups = ["x"]
"""


@pytest.fixture
def create(tmp_path):
    write_media(tmp_path / "media", ["007", "b", "c"])
    picture().save(tmp_path / "hat.png")

    def create(text):
        (tmp_path / "study.toml").write_text(text, "utf-8")
        return create_from_file(tmp_path / "study.toml")

    return create


def test_the_consoles_download_gives_back_every_key_and_applies_without_instances(create):
    given = tomllib.loads(EVERYTHING)
    assert given.keys() == {"slug", "instances", "groups", *SETTINGS, *sections()}
    study, _ = create(EVERYTHING)
    download = signed_in(make_staff(study)).get(f"{pages_of(study)}study.toml").text
    assert tomllib.loads(download) == given | {"instances": "instances.csv"}

    edited = download.replace('instances = "instances.csv"', "").replace("tau = 0.5", "tau = 2")
    study, outcome = create(edited)
    assert (study.tau, study.instances.count(), outcome.notes) == (2, 3, ["Settings changed: tau."])


def test_the_manual_lists_every_key():
    named = set(re.findall(r"`\[*(\w+)\]*`", MANUAL.read_text("utf-8")))
    of_sections = {*questions.FIELDS, *schema.FIELDS, *schema.VALUE_FIELDS, *planning.FIELDS, *planning.LISTS}
    assert {*SETTINGS, *sections(), *of_sections} - named == set()


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("slug = “s”", "straight"),
        ('instances = "media\\face"', "Windows paths"),
        ('instances = "C:\\Users"', "Windows paths"),
        ('instances = "~nobody-at-all/media"', "there is no"),
        ("[[questions]]\nbatch_size = 4", "above the first"),
        ('slug = "new"\nadults_with_rights = true', "instances is missing"),
    ],
)
def test_a_usual_slip_gets_its_own_advice(create, text, advice):
    with pytest.raises(Refusal, match=advice):
        create(text)
