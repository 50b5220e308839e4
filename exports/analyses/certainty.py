"""How sure the scores are, and when to stop collecting."""

from collections import defaultdict
from collections.abc import Iterator

from exports.analyses.exhibits import METHOD_NAMES, Choices, Exhibit, Findings, group_names, in_sets
from exports.charts import plots
from exports.moment import Moment, main_scale


def analyse(moment: Moment, choices: Choices) -> Findings:
    findings = Findings(pending=moment.certainty_pending)
    if not moment.resampled:
        findings.notes.append("Intervals and reliability come from resampling raters, so they need rankings.")
        return findings
    findings.exhibits += [
        _reliability(moment, choices),
        *_forecasts(moment, choices),
        *_intervals(moment, choices),
    ]
    if any(not result.reliability(choices.method) for result in moment.resampled):
        findings.notes.append("Where there is no forecast, raters are still too few or do not agree yet.")
    return findings


def _reliability(moment: Moment, choices: Choices) -> Exhibit:
    method, target = choices
    rows = []
    for result in moment.resampled:
        main = main_scale(result)[method]
        rows.append(
            (
                *(result.pool.group.name, result.pool.get_task_display()),
                *(result.diagnostics["raters"], result.diagnostics["batches"]),
                float((main["high"] - main["low"]).mean()),
                *(result.reliability(method), result.batches_to_reach(target, method)),
            )
        )
    header = ("Group", "Task", "Raters", "Batches", "Mean width of interval", "Reliability")
    caption = (
        f"The correlation between the {METHOD_NAMES[method]} scores of random halves of the raters, stepped"
        " up to the whole by the Spearman-Brown formula. The forecast assumes new raters like those so far."
    )
    return Exhibit(
        "reliability", "Reliability", caption, (*header, f"More batches to reach {target:g}"), rows
    )


def _forecasts(moment: Moment, choices: Choices) -> Iterator[Exhibit]:
    known = [result for result in moment.resampled if result.reliability(choices.method)]
    caption = (
        f"A dot is the reliability that was measured ({METHOD_NAMES[choices.method]}). The curve through it"
        " is what to expect from other numbers of batches, dashed where it is a forecast. The dotted"
        f" line is the goal, {choices.target:g}."
    )
    for name, groups in in_sets("forecast", group_names(known)):
        by_task: dict[str, dict[str, tuple[int, float]]] = defaultdict(dict)
        for result in known:
            if (group := result.pool.group.name) in groups:
                now = (result.diagnostics["batches"], result.reliability(choices.method) or 0)
                by_task[result.pool.get_task_display()][group] = now
        drawing = plots.forecasts(by_task, groups, choices.target)
        yield Exhibit(name, "What more batches would bring", caption, drawing=drawing)


def _intervals(moment: Moment, choices: Choices) -> Iterator[Exhibit]:
    groups, method = group_names(moment.resampled), choices.method
    for name, (group,) in in_sets("intervals", groups, size=1):
        mains = {
            result.pool.get_task_display(): main_scale(result)
            for result in moment.resampled
            if result.pool.group.name == group
        }
        caption = (
            f"{METHOD_NAMES[method]} scores (dots) and their 95% intervals (bars), from resampling raters."
        )
        if method == "svm":
            caption += " This estimator can give several instances the same score."
        if (stride := plots.interval_stride(max(map(len, mains.values())), len(mains))) > 1:
            caption += f" So that they stay apart, as few as one instance in {stride} is drawn."
        bounded = {
            task: (main[method]["score"], main[method]["low"], main[method]["high"])
            for task, main in mains.items()
        }
        rows = [
            (task, moment.names[instance], *cells)
            for task, main in mains.items()
            for instance, *cells in zip(
                *(column.tolist() for column in (main["instance"], main["raters"], *bounded[task])),
                strict=True,
            )
        ]
        header = ("Task", "Instance", "Raters", "Score", "Low", "High")
        title = "Scores and their intervals" + (f", group “{group}”" if len(groups) > 1 else "")
        yield Exhibit(name, title, caption, header, rows, plots.intervals(bounded))
