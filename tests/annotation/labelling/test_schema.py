"""Attributes and jobs, in code and in the study file."""

import tomllib

import pytest
from django.contrib.staticfiles import finders
from django.core.files.storage import default_storage

from annotation import studies
from annotation.errors import Conflict, Refusal
from annotation.intake.creating import create_from_file
from annotation.intake.study_file import write_study_file
from annotation.labelling import asking, items, planning, review, schema
from annotation.labelling.example_files import read_example
from annotation.labelling.examples import example_url
from annotation.labelling.models import Attribute, Item, Value
from annotation.models import Study
from tests import samples
from tests.annotators import MOOD, make_annotator, make_job, outcome, vote
from tests.factories import make_study

pytestmark = pytest.mark.django_db
HEAD = 'slug = "s"\ninstances = "media"\nadults_with_rights = true\n'
OWN = """
[[attributes]]
name = "smile"
annotators = 3
gold = { ann = "broad" }

[[attributes]]
name = "hat"
modality = "face"
question = "A hat?"
values = ["no", { name = "yes", text = "Yes, any", example = "media/face/bob.jpg" }]

[[labelling]]
name = "Hats"
attributes = ["hat"]
instances = ["bob"]
groups = ["all"]
labels_per_annotator = 50
"""


def create(folder, text):
    samples.write_media(folder / "media", ["ann", "bob"])
    (folder / "study.toml").write_text(text)
    return create_from_file(folder / "study.toml")[0]


def names(study):
    return list(items.attributes_of(study).values_list("name", flat=True))


def test_the_defaults_cover_what_the_paper_names_with_a_drawing_for_each_visual_value():
    study = make_study(1, ("face", "dressing", "voice"), level_loudness=False)
    schema.add_defaults(study)
    paper = "age smile glasses lipstick hairstyle forehead collar curling sleeve colour pattern length"
    assert names(study) == [*paper.split(), "smoothness", "loudness"]
    visual = Value.objects.exclude(attribute__modality="voice")
    assert all(finders.find(example_url(value).removeprefix("/static/")) for value in visual)


def test_a_levelled_study_has_no_loudness_attribute():
    study = make_study(1, ("voice",))
    schema.add_defaults(study)
    assert names(study) == ["smoothness"]
    with pytest.raises(Refusal, match="levelled"):
        schema.save_attribute(study, {"name": "loudness"})
    later = make_study(0, level_loudness=False)
    schema.save_attribute(later, {"name": "loudness"})
    studies.update_study(later, level_loudness=True)
    assert names(later) == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"values": ["one"]}, "2 to 20 different"),
        ({"values": ["a", "A"]}, "2 to 20 different"),
        ({"values": ["a", " "]}, "cannot be blank"),
        ({"values": ["a", "Can't tell"]}, "every attribute offers"),
        ({"values": ["a", {"name": "b", "drawing": "smile-wide"}]}, "no drawing"),
        ({"modality": "smell"}, "modality"),
        ({"annotators": 0}, "annotators"),
        ({"name": "two words"}, "name"),
    ],
)
def test_a_bad_attribute_is_refused_and_nothing_is_kept(change, words):
    with pytest.raises(Refusal, match=words):
        schema.save_attribute(make_study(1), MOOD | change)
    assert not Attribute.objects.exists()


def test_values_can_change_until_there_are_labels_and_numbers_of_annotators_always():
    job = make_job()
    rater = make_annotator(job)
    asking.next_asks(rater)
    review.set_gold(job.attributes.get(), {"0": "calm"})
    schema.save_attribute(job.study, {"name": "mood", "values": ["glad", "sad"]})
    assert [value.name for value in asking.next_asks(rater).asks[0].attribute.values.all()] == ["glad", "sad"]
    vote(job, "sad", "sad")
    for change in ({"question": "Other?"}, {"values": ["sad", "glad", "calm"]}, {"values": ["glad", "mad"]}):
        with pytest.raises(Conflict):
            schema.save_attribute(job.study, {"name": "mood", **change})
    with pytest.raises(Conflict):
        schema.remove_attribute(job.attributes.get())
    with pytest.raises(Conflict):
        planning.remove_job(job)
    schema.save_attribute(job.study, {"name": "mood", "annotators": 3})
    assert outcome(job) == ("agreed", "sad", 2)


def test_an_example_s_file_comes_and_goes_with_it(tmp_path, django_capture_on_commit_callbacks):
    study = make_study(1)
    example = read_example(samples.write_media(tmp_path, ["a"], ["voice"]) / "voice" / "a.wav")
    with django_capture_on_commit_callbacks(execute=True):
        attribute = schema.save_attribute(study, MOOD | {"values": ["a", {"name": "b", "example": example}]})
    name = attribute.values.last().example
    assert name.endswith(".mp3") and default_storage.exists(name)
    with django_capture_on_commit_callbacks(execute=True):
        schema.remove_attribute(attribute)
    assert not default_storage.exists(name) and not Item.objects.exists()


def test_a_study_file_defines_attributes_and_jobs_and_is_written_back_the_same(tmp_path):
    study = create(tmp_path, HEAD + OWN)
    written = write_study_file(study, "media")
    smile, hat = tomllib.loads(written)["attributes"]
    assert (smile["annotators"], smile["gold"], len(smile["values"])) == (3, {"ann": "broad"}, 3)
    assert hat["values"] == [
        {"name": "no"},
        {"name": "yes", "text": "Yes, any", "example": "media/face/bob.jpg"},
    ]
    assert tomllib.loads(written)["labelling"] == [tomllib.loads(OWN)["labelling"][0] | {"gold_share": 0.1}]
    vote_of = make_annotator(study.labelling_jobs.get())
    asking.submit_label(vote_of, asking.next_asks(vote_of).asks[0].id, "yes")
    assert write_study_file(create(tmp_path, written), "media") == written


def test_a_bare_labelling_table_gives_a_job_on_the_default_attributes(tmp_path):
    assert create(tmp_path, HEAD + "[labelling]").labelling_jobs.get().size == 2 * 6


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('attributes = "all"', 'attributes = "default"'),
        ('attributes = ["smile", "smile"]', "twice"),
        ('attributes = ["smiel"]', "Did you mean “smile”"),
        ('[[attributes]]\nname = "a"\nanotators = 3', "Did you mean “annotators”"),
        ('[[attributes]]\nname = "a"\nvalues = [1, 2]', "text in quotes"),
        (
            '[[attributes]]\nname = "a"\nvalues = [{name = "x", example = "no.jpg"}]',
            "no.jpg cannot be opened",
        ),
        ('[[attributes]]\nname = "smile"\ngold = {zoe = "none"}', "no instance “zoe”"),
        ('[[labelling]]\ninstances = ["anne"]', "Did you mean “ann”"),
        ('[[labelling]]\ngroups = "all"', "must be a list"),
    ],
)
def test_a_mistake_in_the_study_file_is_named_and_changes_nothing(tmp_path, text, words):
    with pytest.raises(Refusal) as refusal:
        create(tmp_path, HEAD + text)
    assert words in str(refusal.value) and not Study.objects.exists()
