"""The methods section of a paper, filled in with this study's numbers and settings."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version

import numpy as np
from django.db.models import Count, Q, Sum

from annotation import wording
from annotation.models import Link, Rater, Stimulus
from annotation.tasks import TASK_NAMES
from exports.analyses.exhibits import Choices, Findings, counted, group_names, listed
from exports.moment import Moment

_REFERENCES = (
    "Nguyen, T. V., Liu, S., Ni, B., Tan, J., Rui, Y. and Yan, S. (2012). Sense beauty via face, dressing, and/or"
    " voice. ACM Multimedia.",
    "Joachims, T. (2002). Optimizing search engines using clickthrough data. KDD.",
)
_FILES = {"face": "face picture", "dressing": "outfit picture", "voice": "voice clip"}
_SOURCES = {"participant": "participant", "simulated": "simulated rater", "imported": "imported rater"}


def analyse(moment: Moment, choices: Choices) -> Findings:
    findings = Findings(pending=moment.scores_pending or moment.certainty_pending)
    if not moment.scored:
        findings.notes.append("The methods are written once the study has scores.")
        return findings
    parts = ((*_stimuli(moment), *_raters(moment)), (*_scoring(moment), *_certainty(moment)), _models(moment))
    findings.paragraphs += filter(None, map(" ".join, parts))
    findings.references += _REFERENCES
    return findings


def _span(values: Iterable[float], spec: str) -> str:
    ordered = sorted(values)
    low, high = format(ordered[0], spec), format(ordered[-1], spec)
    return low if low == high else f"{low} to {high}"


def _stimuli(moment: Moment) -> Iterator[str]:
    study = moment.study
    files = dict(Stimulus.objects.filter(instance__study=study).values_list("modality").annotate(Count("*")))
    kinds = listed([counted(files[modality], name) for modality, name in _FILES.items() if modality in files])
    yield f"The study ran in Likewise {version('likewise')} on {counted(study.instances.count(), 'instance')}, with {kinds}."
    if study.generated:
        yield "The people were drawn and their voices synthesised."
    if "face" in files and study.crop_faces:
        yield "Face pictures were cropped to the detected face."
    if "dressing" in files and study.mask_faces:
        yield "Faces were hidden in the dressing-only task."
    if "voice" in files:
        loudness = "levelled to equal loudness" if study.level_loudness else "left at their recorded loudness"
        yield f"Voices were cut to at most {study.voice_seconds:g} seconds of speech and {loudness}."


def _raters(moment: Moment) -> Iterator[str]:
    study = moment.study
    rankers = study.raters.filter(activity=Link.Activity.RANK, batches_done__gt=0)
    sources = dict(rankers.values_list("source").annotate(Count("*")))
    if not sources:
        return
    who = listed([counted(sources[source], name) for source, name in _SOURCES.items() if source in sources])
    totals = rankers.aggregate(
        left_out=Count("pk", filter=Q(excluded=True)),
        passed=Sum("checks_passed", filter=Q(excluded=False), default=0),
        failed=Sum("checks_failed", filter=Q(excluded=False), default=0),
    )
    yield f"Rankings came from {who}, of whom {totals['left_out'] or 'none'} {'was' if totals['left_out'] < 2 else 'were'} excluded."
    groups = rankers.filter(excluded=False).values_list("group__name").annotate(Count("*")).order_by("group")
    if len(groups) > 1:
        yield f"The included raters were in the groups {listed([f'“{name}” ({count:,})' for name, count in groups])}."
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
        f"Asked “{wording.question(study)}”, raters put batches of up to {study.batch_size} instances in order by"
        " choosing the best of those that remained (k-wise ranking; Nguyen et al., 2012)."
    )
    if len(tasks) > 1:
        order = (
            "each rater did one"
            if study.one_task_per_rater
            else "they came in blocks, single modalities first"
        )
        yield f"There were {len(tasks)} tasks ({'; '.join(TASK_NAMES[task].lower() for task in tasks)}), and {order}."
    yield (
        "Each batch held the least covered instances that its rater had not seen in that task, in balanced"
        f" positions, toward a goal of {counted(study.raters_per_instance, 'rater')} for each instance."
    )
    if study.batches_per_rater:
        yield f"The study's cap was {counted(study.batches_per_rater, 'batch', 'batches')} for each rater."


def _scoring(moment: Moment) -> Iterator[str]:
    fitted = [result for result in moment.scored if not result.imported]
    if fitted:
        batches = sum(result.diagnostics["batches"] for result in fitted)
        raters = np.concatenate([result.table["raters"] for result in fitted])
        typical = f" (median {np.median(raters):g})" if raters.min() < raters.max() else ""
        yield (
            f"The analysis rests on {counted(batches, 'ranking')}, with"
            f" {_span((raters.min(), raters.max()), ',')} raters for each instance in each task{typical}."
        )
        chosen = (
            "set by a fixed rule from the data" if fitted[0].settings["default"] else "set by the researchers"
        )
        yield (
            "Each ranking was split into its pairwise preferences, and scores were fitted to those by a Ranking SVM"
            f" (Joachims, 2002; τ = {_span((result.settings['tau'] for result in fitted), '.2g')}, {chosen}) and"
            " rescaled to the range 1 to 10 within each group and task."
        )
    if split := sum(result.diagnostics["components"] > 1 for result in fitted):
        yield f"In {counted(split, 'task')} the rankings did not join all instances; the largest joined set was analysed."
    for result in moment.scored:
        if result.imported:
            rescaled = " and rescaled to 1 to 10" if result.settings["rescaled"] else ""
            yield f"The scores of task {result.pool.task} in group “{result.pool.group.name}” were imported{rescaled}."


def _certainty(moment: Moment) -> Iterator[str]:
    resampled = [result for result in moment.resampled if result.reliability() is not None]
    if not resampled:
        return
    resamples = _span((result.diagnostics["resamples"] for result in resampled), ",")
    yield f"95% intervals came from {resamples} bootstrap resamples of raters."
    spans = [
        _span((result.reliability() or 0 for result in resampled if result.pool.group.name == group), ".2f")
        + (f" in group “{group}”" if len(group_names(moment.scored)) > 1 else "")
        for group in group_names(resampled)
    ]
    yield f"Split-half reliability, stepped up by the Spearman-Brown formula, was {listed(spans)}."
    if pairs := moment.comparisons:
        ceilings = [pair.agreement.ceiling for pair in pairs if pair.agreement.ceiling]
        ceiling = (
            f", against a ceiling of {_span(ceilings, '.2f')} set by their reliabilities" if ceilings else ""
        )
        correlations = _span((pair.agreement.correlation for pair in pairs), "z.2f")
        yield f"Groups' scores of the same instances correlated {correlations}{ceiling}."


def _models(moment: Moment) -> Iterator[str]:
    yield from ()
