"""How the scores are distributed (the paper's Figure 8), and how far the estimators agree."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from exports.analyses.exhibits import METHOD_NAMES, Choices, Exhibit, Findings, counted, group_names, in_sets
from exports.charts import plots
from exports.moment import Moment, main_scale
from exports.spreadsheet import Cell
from scoring.estimators.arrays import Floats, correlation
from scoring.results import PoolResult

Scores = dict[PoolResult, Floats]

_EDGES = np.arange(1, 11)
_ALL = "All tasks together"


def analyse(moment: Moment, choices: Choices) -> Findings:
    findings = Findings(
        pending=moment.scores_pending or (choices.method != "svm" and moment.certainty_pending)
    )
    if not moment.scored:
        findings.notes.append(
            "No scores yet. Send participants the study's link: scores follow the first ranking."
        )
        return findings
    if scores := _scores(moment, choices.method):
        source = _source(scores, choices.method)
        findings.exhibits += [*_histograms(scores, source), _summary(scores, source)]
    if moment.resampled:
        findings.exhibits.append(_estimators(moment))
    if apart := sum(len(result.table) - len(main_scale(result)) for result in moment.scored):
        findings.notes.append(
            f"The analyses leave out {counted(apart, 'score')} that no ranking has yet joined to the task's"
            " main scale."
        )
    return findings


def _scores(moment: Moment, method: str) -> Scores:
    """Imported scores stand under every estimator."""
    if method == "svm":
        return {result: main_scale(result)["score"] for result in moment.scored}
    found: Scores = {result: main_scale(result)[method]["score"] for result in moment.resampled}
    return found | {result: main_scale(result)["score"] for result in moment.scored if result.imported}


def _source(scores: Scores, method: str) -> str:
    """As in “Thurstone or imported”."""
    names = (
        "imported" if result.settings.get("method") == "imported" else METHOD_NAMES[method]
        for result in scores
    )
    return " or ".join(sorted(set(names)))


def _histograms(scores: Scores, source: str) -> Iterator[Exhibit]:
    by_task: dict[str, dict[str, Floats]] = defaultdict(dict)
    for result, values in scores.items():
        by_task[result.pool.get_task_display()][result.pool.group.name] = values
    for name, groups in in_sets("histograms", group_names(scores)):
        own = {
            task: {group: found[group] for group in groups if group in found}
            for task, found in by_task.items()
        }
        own = {task: found for task, found in own.items() if found}
        if len(own) > 1:
            pooled = {
                group: np.concatenate([found[group] for found in own.values() if group in found])
                for group in groups
            }
            yield _histogram(f"{name}-pooled", "Scores across all tasks", source, {_ALL: pooled})
        yield _histogram(
            name, "Scores in each task" if len(own) > 1 else "Distribution of the scores", source, own
        )


def _histogram(name: str, title: str, source: str, scores: dict[str, dict[str, Floats]]) -> Exhibit:
    counts = {
        task: {group: np.histogram(values.clip(1, 10), _EDGES)[0] for group, values in found.items()}
        for task, found in scores.items()
    }
    shares = {
        task: {group: 100 * n / n.sum() for group, n in found.items()} for task, found in counts.items()
    }
    rows = [
        (task, group, start, start + 1, count)
        for task, found in counts.items()
        for group, tally in found.items()
        for start, count in enumerate(tally.tolist(), start=1)
    ]
    groups = list(dict.fromkeys(group for found in scores.values() for group in found))
    caption = f"The share of {source} scores that falls in each step of the scale, on which 10 is best."
    return Exhibit(
        name,
        title,
        caption,
        ("Task", "Group", "From", "To", "Instances"),
        rows,
        plots.histograms(shares, groups),
    )


def _summary(found: Scores, source: str) -> Exhibit:
    rows = []
    for result, scores in found.items():
        spread = float(scores.std(ddof=1)) if len(scores) > 1 else None
        counts = (result.diagnostics[name] or None for name in ("batches", "raters"))
        where = (result.pool.group.name, result.pool.get_task_display())
        rows.append((*where, len(scores), *counts, float(scores.mean()), spread, float(np.median(scores))))
    header = ("Group", "Task", "Instances", "Batches", "Raters", "Mean", "SD", "Median")
    caption = (
        f"These are {source} scores. Each group and task has its own scale from 1 to 10, so means do not"
        " compare levels between them."
    )
    return Exhibit("summary", "The scores in brief", caption, header, rows)


def _estimators(moment: Moment) -> Exhibit:
    pairs = list(combinations(METHOD_NAMES, 2))
    rows: list[tuple[Cell, ...]] = []
    for result in moment.resampled:
        main = main_scale(result)
        agreements = (correlation(main[one]["score"], main[other]["score"]) for one, other in pairs)
        rows.append((result.pool.group.name, result.pool.get_task_display(), *agreements))
    header = ("Group", "Task", *(f"{METHOD_NAMES[one]} and {METHOD_NAMES[other]}" for one, other in pairs))
    caption = (
        "Pearson's r between their scores. Thurstone weights raters by their reliability; the others do not."
    )
    return Exhibit("estimators", "Agreement between the estimators", caption, header, rows)
