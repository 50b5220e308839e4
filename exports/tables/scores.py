"""Scores, how sure they are, and how groups and tasks compare."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from exports.columns import GROUP, INSTANCE, TASK, Column, Row, Table
from exports.distances import task_distances
from exports.moment import Moment
from scoring.estimators.scores import METHODS

TARGETS = (0.8, 0.9, 0.95)
_OTHER_METHODS = {
    "thurstone": "the Thurstone model, which weights raters by their reliability",
    "plackett-luce": "the Plackett-Luce model",
}
_TWO_GROUPS = (
    TASK,
    Column("first_group", "text", "One group of raters."),
    Column("second_group", "text", "The group with which it is compared."),
)


def scores(moment: Moment) -> Table:
    columns = [
        INSTANCE,
        GROUP,
        TASK,
        Column("component", "integer", "Scores compare only within one component. 1 is the largest."),
        Column("score", "number", "The Ranking SVM's score, from 1 to 10 (best), or the imported score."),
        Column("raw", "number", "The Ranking SVM's value before rescaling, or the value as imported."),
        Column("raters", "integer", "Different included raters who ranked it. Empty for imported scores."),
        *_bounds("", "score"),
    ]
    for method, model in _OTHER_METHODS.items():
        name = method.replace("-", "_")
        columns += [
            Column(name, "number", f"The score from 1 to 10 under {model}."),
            Column(f"{name}_raw", "number", f"{name} before rescaling."),
            *_bounds(f"{name}_", name),
        ]
    meaning = "One row for each scored instance, group and task. An instance that nobody ranked has none."
    return Table("scores", meaning, columns, _score_rows(moment))


def _bounds(prefix: str, of: str) -> list[Column]:
    return [
        Column(f"{prefix}low", "number", f"Lower end of the 95% interval of {of}, from resampling raters."),
        Column(f"{prefix}high", "number", "Its upper end."),
    ]


def _score_rows(moment: Moment) -> Iterator[Row]:
    measures = [("svm", "low"), ("svm", "high")]
    measures += [(method, part) for method in _OTHER_METHODS for part in ("score", "raw", "low", "high")]
    for result in moment.scored:
        pool, certainty = result.pool, moment.certainty[result.pool.pk].table
        if result.imported:
            rest: Iterator[Row] = repeat([None] * len(measures))
        else:
            by_id = np.argsort(certainty["instance"])
            beside = certainty[by_id[np.searchsorted(certainty["instance"][by_id], result.table["instance"])]]
            rest = map(
                np.ndarray.tolist, np.column_stack([beside[method][part] for method, part in measures])
            )
        for row, cells in zip(result.rows(), rest, strict=False):
            where = (moment.names[row.instance_id], pool.group.name, pool.task)
            yield (*where, row.component, row.score, row.raw, row.raters or None, *cells)


def reliability(moment: Moment) -> Table:
    columns = [
        GROUP,
        TASK,
        Column("method", "text", f"The estimator: {', '.join(METHODS)}."),
        Column("instances", "integer", "Instances that were ranked."),
        Column("batches", "integer", "Rankings that count."),
        Column("raters", "integer", "Included raters who gave them."),
        Column(
            "reliability", "number", "Split-half, stepped up by Spearman-Brown. Empty with too few raters."
        ),
        *(
            Column(
                f"to_reach_{target * 100:.0f}", "integer", f"Further batches for a reliability of {target}."
            )
            for target in TARGETS
        ),
    ]
    rows = (
        (
            *(result.pool.group.name, result.pool.task, method, len(result.table)),
            *(result.diagnostics["batches"], result.diagnostics["raters"], result.reliability(method)),
            *(result.batches_to_reach(target, method) for target in TARGETS),
        )
        for result in moment.resampled
        for method in METHODS
    )
    return Table("reliability", "How well the scores would repeat with other raters.", columns, rows)


def agreement(moment: Moment) -> Table:
    columns = [
        *_TWO_GROUPS,
        Column("instances", "integer", "Instances that both groups ranked."),
        Column("correlation", "number", "Pearson's r between the two groups' scores."),
        Column("ceiling", "number", "The r of two groups of one mind, given these groups' reliabilities."),
        Column("corrected", "number", "correlation divided by ceiling, at most 1."),
        Column("differing", "integer", "Instances on which the groups differ; see differences."),
    ]
    rows = (
        (
            *(pair.first.task, pair.first.group.name, pair.second.group.name, len(pair.instance_ids)),
            *(pair.agreement.correlation, pair.agreement.ceiling, pair.agreement.corrected),
            int(pair.agreement.differs.sum()),
        )
        for pair in moment.comparisons
    )
    return Table(
        "agreement", "How well two groups agree where they ranked the same instances.", columns, rows
    )


def differences(moment: Moment) -> Table:
    columns = [
        INSTANCE,
        *_TWO_GROUPS,
        Column("first_score", "number", "Its score in the first group."),
        Column("second_score", "number", "Its score in the second group."),
        Column(
            "difference",
            "number",
            "First less second, in standard deviations of each group's scores net of noise.",
        ),
        Column("q", "number", "The false discovery rate at which this difference would be called real."),
        Column("differs", "flag", "q is at most 0.05."),
    ]
    return Table("differences", "Two groups' scores of each shared instance.", columns, _differences(moment))


def _differences(moment: Moment) -> Iterator[Row]:
    for pair in moment.comparisons:
        where = (pair.first.task, pair.first.group.name, pair.second.group.name)
        found = pair.agreement
        arrays = (pair.instance_ids, pair.first_scores, pair.second_scores, found.difference, found.q)
        for instance, *cells in zip(*(array.tolist() for array in (*arrays, found.differs)), strict=True):
            yield (moment.names[instance], *where, *cells)


def distances(moment: Moment) -> Table:
    columns = [
        GROUP,
        Column("first_task", "text", "One task."),
        Column("second_task", "text", "Another task of the same group."),
        Column("instances", "integer", "Instances in the largest component of both."),
        Column("distance", "number", "Mean absolute difference between their scores in the two tasks."),
        Column("correlation", "number", "Pearson's r between those scores."),
    ]
    return Table("distances", "How far apart two tasks' scores lie.", columns, task_distances(moment.scored))
