"""How well groups agree on the instances that they share, and where they differ."""

from collections.abc import Sequence

import numpy as np

from annotation.models import Instance
from exports.analyses.exhibits import METHOD_NAMES, Choices, Exhibit, Findings, counted
from exports.charts import plots
from exports.moment import Moment
from scoring.certainty import GroupComparison, compare_groups
from scoring.estimators.agreement import FALSE_DISCOVERY_RATE

MOST_PLOTS, MOST_DIFFERENCES = 12, 30


def analyse(moment: Moment, choices: Choices) -> Findings:
    findings = Findings(pending=moment.certainty_pending)
    pairs = compare_groups(moment.resampled, choices.method)
    if not pairs:
        findings.notes.append(
            "Groups can be compared once two of them have ranked the same instances in a task."
        )
        return findings
    method = METHOD_NAMES[choices.method]
    findings.exhibits += [_agreement(pairs, method), _scatters(pairs, method)]
    if any(pair.agreement.differs.any() for pair in pairs):
        findings.exhibits.append(_differences(pairs))
    else:
        findings.notes.append("On no single instance do the groups differ by more than their noise explains.")
    return findings


def _where(pair: GroupComparison) -> tuple[str, str, str]:
    return pair.first.get_task_display(), pair.first.group.name, pair.second.group.name


def _agreement(pairs: Sequence[GroupComparison], method: str) -> Exhibit:
    rows = [
        (
            *(*_where(pair), len(pair.instance_ids)),
            *(pair.agreement.correlation, pair.agreement.ceiling, pair.agreement.corrected),
            int(pair.agreement.differs.sum()),
        )
        for pair in pairs
    ]
    header = ("Task", "First group", "Second group", "Instances", "r", "Ceiling", "Corrected r", "Differing")
    caption = (
        f"Pearson's r between their {method} scores. The ceiling is the r of two groups of one mind that are"
        " as noisy as these, and the corrected r is r divided by it, up to 1."
    )
    return Exhibit("agreement", "Agreement between groups", caption, header, rows)


def _scatters(pairs: Sequence[GroupComparison], method: str) -> Exhibit:
    shown = []
    for pair in pairs[:MOST_PLOTS]:
        task, first, second = _where(pair)
        arrays = (pair.first_scores, pair.second_scores, pair.agreement.differs)
        shown.append(plots.Scatter(task, f"Score, {first}", f"Score, {second}", *arrays))
    caption = (
        f"Each dot is an instance, placed by its {method} scores, and the dashed line marks equal"
        f" scores. The groups differ on it where the gap"
        f" exceeds their noise, at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}."
    )
    if max(len(plot.xs) for plot in shown) > plots.MOST_DOTS:
        caption += f" A panel shows an even sample of at most {plots.MOST_DOTS} instances."
    if len(pairs) > MOST_PLOTS:
        caption += f" These are the first {MOST_PLOTS} of {len(pairs)} comparisons."
    drawing = plots.scatters(shown, "No difference shown", "The groups differ")
    return Exhibit("scatter", "One group's scores against another's", caption, drawing=drawing)


def _differences(pairs: Sequence[GroupComparison]) -> Exhibit:
    largest = []
    for pair in pairs:
        sizes = np.where(pair.agreement.differs, abs(pair.agreement.difference), 0)
        largest += [(sizes[at], pair, at) for at in np.argsort(-sizes)[:MOST_DIFFERENCES] if sizes[at]]
    largest = sorted(largest, key=lambda found: -found[0])[:MOST_DIFFERENCES]
    ids = [int(pair.instance_ids[at]) for _, pair, at in largest]
    names = dict(Instance.objects.filter(pk__in=ids).values_list("id", "name"))
    rows = []
    for instance, (size, pair, at) in zip(ids, largest, strict=True):
        task, *groups = _where(pair)
        sides = list(zip(groups, (float(pair.first_scores[at]), float(pair.second_scores[at])), strict=True))
        higher, lower = sides if pair.agreement.difference[at] > 0 else sides[::-1]
        rows.append((names[instance], task, *higher, *lower, float(size)))
    total = sum(int(pair.agreement.differs.sum()) for pair in pairs)
    caption = "The gap is in standard deviations of each group's scores, with the noise taken out of those."
    if total > len(rows):
        caption += (
            f" These are the {len(rows)} largest of {counted(total, 'difference')}; an export holds all."
        )
    header = ("Instance", "Task", "Higher in", "Score there", "Lower in", "Score there", "Gap")
    return Exhibit("differences", "Instances on which groups differ", caption, header, rows)
