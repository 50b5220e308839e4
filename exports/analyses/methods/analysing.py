"""Sentences on the scores, their certainty, the labels and the models."""

from collections.abc import Iterable, Iterator

import numpy as np
from django.db.models import Count, Exists, OuterRef

from annotation.labelling.models import Item, Label
from exports.analyses.attributes import labelled
from exports.analyses.exhibits import counted, group_names, listed
from exports.moment import Moment
from modeling.features.extractors.names import PAPER, name_in

_ANNOTATORS = {
    "participant": "annotator",
    "simulated": "simulated annotator",
    "imported": "imported annotator",
}
_OUTCOMES = {
    "agreed": "decided by majority",
    "settled": "settled by staff",
    "gold": "set by staff as gold questions",
    "unresolved": "unresolved",
    "open": "still open",
}


def _span(values: Iterable[float], spec: str) -> str:
    ordered = sorted(values)
    low, high = format(ordered[0], spec), format(ordered[-1], spec)
    return low if low == high else f"{low} to {high}"


def scoring(moment: Moment) -> Iterator[str]:
    fitted = [result for result in moment.scored if not result.imported]
    if fitted:
        batches = sum(result.diagnostics["batches"] for result in fitted)
        raters = np.concatenate([result.table["raters"] for result in fitted])
        typical = f" (median {np.median(raters):g})" if raters.min() < raters.max() else ""
        in_each = " in each group and task" if len(fitted) > 1 else ""
        yield (
            f"The analysis rests on {counted(batches, 'ranking')}, with"
            f" {_span((raters.min(), raters.max()), ',')} raters for each instance{in_each}{typical}."
        )
        chosen = (
            "set by a fixed rule from the data" if fitted[0].settings["default"] else "set by the researchers"
        )
        yield (
            "Each ranking was split into its pairwise preferences, and scores were fitted to those by a"
            " Ranking SVM (Joachims, 2002; τ ="
            f" {_span((result.settings['tau'] for result in fitted), '.2g')}, {chosen}) and rescaled to the"
            " range 1 to 10 within each group and task."
        )
    if split := sum(result.diagnostics["components"] > 1 for result in fitted):
        yield (
            f"In {counted(split, 'task')} the rankings did not join all instances; the largest joined set"
            " was analysed."
        )
    for result in moment.scored:
        if result.imported:
            rescaled = " and rescaled to 1 to 10" if result.settings["rescaled"] else ""
            yield (
                f"The scores of task {result.pool.task} in group “{result.pool.group.name}” were"
                f" imported{rescaled}."
            )


def certainty(moment: Moment) -> Iterator[str]:
    resampled = [result for result in moment.resampled if result.reliability() is not None]
    if not resampled:
        return
    resamples = _span((result.diagnostics["resamples"] for result in resampled), ",")
    yield f"Each score's 95% interval was estimated from {resamples} bootstrap resamples of raters."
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


def labels(moment: Moment) -> Iterator[str]:
    measured = labelled(moment)
    if not measured:
        return
    attributes = [attribute for attribute, _ in measured]
    own_labels = Label.objects.filter(rater=OuterRef("pk"), state=Label.State.ANSWERED)
    annotators = moment.study.raters.filter(Exists(own_labels), excluded=False)
    sources = dict(annotators.values_list("source").annotate(Count("pk")))
    who = listed([counted(count, _ANNOTATORS[source]) for source, count in sorted(sources.items())])
    given = counted(sum(quality.labels for _, quality in measured), "label")
    yield f"For {counted(len(attributes), 'attribute')}, {who or 'annotators'} gave {given}."
    states = dict(Item.objects.filter(attribute__in=attributes).values_list("state").annotate(Count("pk")))
    outcomes = listed(
        [
            f"{states[state]:,} {'was' if states[state] == 1 else 'were'} {outcome}"
            for state, outcome in _OUTCOMES.items()
            if state in states
        ]
    )
    yield (
        f"A value stood once more than half of the {_span((each.annotators for each in attributes), 'd')}"
        f" planned annotators agreed on it. Of the {sum(states.values()):,} pairs of instance and attribute,"
        f" {outcomes}."
    )
    if alphas := [quality.alpha for _, quality in measured if quality.alpha is not None]:
        yield f"Krippendorff's α was {_span(alphas, 'z.2f')}."


def models(moment: Moment) -> Iterator[str]:
    if not (evaluation := moment.evaluation) or not evaluation.within_groups:
        return
    features = [
        f"{modality} features " + ("as in that paper" if name_in(key) == PAPER else f"of {name_in(key)}")
        for modality, key in evaluation.extractors.items()
    ]
    if all(name_in(key) == PAPER for key in evaluation.extractors.values()):
        features = ["that paper's features"]
    yield (
        "Scores were predicted by a dual-supervised feature-attribute-task network (DFAT; Nguyen et al.,"
        f" 2012) with added latent attributes and tuned penalties, from {listed(features)} reduced by PCA."
    )
    dfat, mean = (
        _span((row.mae for row in evaluation.within_groups if row.method == method), ".2f")
        for method in ("dfat", "mean")
    )
    across = " across groups and tasks" if " to " in dfat else ""
    yield (
        f"In {evaluation.procedure}, with all scaling and tuning inside the training"
        f" fold, its mean absolute error was {dfat}{across}, against {mean} for predicting the mean."
    )
