"""Sentences on the stimuli, the raters and what they did."""

from collections.abc import Iterator
from importlib.metadata import version

from django.db.models import Count, Q, Sum

from annotation import wording
from annotation.models import Link, Rater, Stimulus
from annotation.tasks import TASK_NAMES
from exports.analyses.exhibits import counted, listed
from exports.moment import Moment

_FILES = {"face": "face picture", "dressing": "outfit picture", "voice": "voice clip"}
_SOURCES = {"participant": "participant", "simulated": "simulated rater", "imported": "imported rater"}


def stimuli(moment: Moment) -> Iterator[str]:
    study = moment.study
    files = dict(Stimulus.objects.filter(instance__study=study).values_list("modality").annotate(Count("pk")))
    kinds = listed([counted(files[modality], name) for modality, name in _FILES.items() if modality in files])
    yield (
        f"The study ran in Likewise {version('likewise')} on {counted(study.instances.count(), 'instance')},"
        f" with {kinds}."
    )
    if study.generated:
        yield "The people were drawn and their voices synthesised."
    if "face" in files and study.crop_faces:
        yield "Face pictures were cropped to the detected face."
    if "dressing" in files and study.mask_faces:
        yield "Faces were hidden in the dressing-only task."
    if "voice" in files:
        loudness = "levelled to equal loudness" if study.level_loudness else "left at their recorded loudness"
        yield f"Voices were cut to at most {study.voice_seconds:g} seconds of speech and {loudness}."


def raters(moment: Moment) -> Iterator[str]:
    study = moment.study
    rankers = study.raters.filter(activity=Link.Activity.RANK, batches_done__gt=0)
    sources = dict(rankers.values_list("source").annotate(Count("pk")))
    if not sources:
        return
    who = listed([counted(sources[source], name) for source, name in _SOURCES.items() if source in sources])
    totals = rankers.aggregate(
        left_out=Count("pk", filter=Q(excluded=True)),
        passed=Sum("checks_passed", filter=Q(excluded=False), default=0),
        failed=Sum("checks_failed", filter=Q(excluded=False), default=0),
    )
    yield (
        f"Rankings came from {who}, of whom {totals['left_out'] or 'none'}"
        f" {'was' if totals['left_out'] < 2 else 'were'} excluded."
    )
    groups = rankers.filter(excluded=False).values_list("group__name").annotate(Count("pk")).order_by("group")
    if len(groups) > 1:
        yield (
            "The included raters were in the groups"
            f" {listed([f'“{name}” ({count:,})' for name, count in groups])}."
        )
    if Rater.Source.PARTICIPANT in sources:
        yield "Participants confirmed that they were adults and consented before they saw any stimulus."
    if sources.keys() - {Rater.Source.IMPORTED}:
        yield from _procedure(moment)
    if asked := totals["passed"] + totals["failed"]:
        yield f"The included raters passed {totals['passed']:,} of {counted(asked, 'attention check')}."


def _procedure(moment: Moment) -> Iterator[str]:
    study = moment.study
    tasks = list(dict.fromkeys(result.pool.task for result in moment.scored if not result.imported))
    yield (
        f"Asked “{wording.question(study)}”, raters put batches of up to {study.batch_size} instances in"
        " order by choosing the best of those that remained (k-wise ranking; Nguyen et al., 2012)."
    )
    if len(tasks) > 1:
        order = (
            "each rater did one"
            if study.one_task_per_rater
            else "they came in blocks, single modalities first"
        )
        yield (
            f"There were {len(tasks)} tasks ({'; '.join(TASK_NAMES[task].lower() for task in tasks)}), and"
            f" {order}."
        )
    yield (
        "Each batch held the least covered instances that its rater had not seen in that task, in balanced"
        f" positions, toward a goal of {counted(study.raters_per_instance, 'rater')} for each instance."
    )
    if study.batches_per_rater:
        yield f"The study's cap was {counted(study.batches_per_rater, 'batch', 'batches')} for each rater."
