"""Labelling jobs and annotators for tests."""

from annotation import joining
from annotation.labelling import asking, planning, schema
from annotation.labelling.models import Item
from tests.factories import make_study

MOOD = {"name": "mood", "modality": "face", "question": "What mood?", "values": ["sad", "calm", "glad"]}


def make_job(n=1, attribute=None, study=None, **fields):
    """A job on one attribute, "mood", which five annotators and up to two more decide."""
    study = study or make_study(n)
    schema.save_attribute(study, MOOD | (attribute or {}))
    return planning.create_job(study, **fields)


def make_annotator(job, group=None):
    joined = joining.join(planning.job_link(job), consent=True, adult=True, group=group)
    joined.rater.token = joined.token
    return joined.rater


def label(rater, answer):
    """Answer until told to stop: with one value, or with `answer(ask)`. Gives the last turn."""
    turn = asking.next_asks(rater)
    while turn.asks:
        ask = turn.asks[0]
        turn = asking.submit_label(rater, ask.id, answer(ask) if callable(answer) else answer)
    return turn


def vote(job, *answers):
    """One new annotator for each answer, in turn."""
    raters = [make_annotator(job) for _ in answers]
    for rater, answer in zip(raters, answers, strict=True):
        label(rater, answer)
    return raters


def outcome(job):
    """The state, value and number of answers of a job's only item."""
    return Item.objects.filter(attribute__jobs=job).values_list("state", "value__name", "answers").get()
