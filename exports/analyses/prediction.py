"""How well scores and attributes can be predicted: the paper's Tables 2 and 3 and Figures 10 and 11."""

from collections.abc import Iterator, Sequence

from annotation.tasks import TASK_NAMES, TASKS
from exports.analyses.exhibits import Choices, Exhibit, Findings, in_sets
from exports.analyses.tasks import task_key
from exports.charts.bars import Bars, bars
from exports.charts.matrices import Matrix, matrices
from exports.charts.panels import from_zero
from exports.moment import Moment
from modeling.evaluation.measures import METHOD_NAMES, Accuracy, ScoreError
from modeling.results import Importance, StoredEvaluation


def analyse(moment: Moment, choices: Choices) -> Findings:
    evaluation, models = moment.evaluation, moment.models
    findings = Findings(
        pending=any(model.pending for model in models) or bool(evaluation and evaluation.pending)
    )
    findings.notes += [f"Group “{model.group.name}”: {model.missing}" for model in models if model.missing]
    if evaluation and evaluation.within_groups:
        findings.exhibits += [
            _within(
                "mae",
                "Error of predicted scores",
                "Mean absolute error; lower is better.",
                evaluation,
            ),
            _within(
                "r",
                "Correlation of predicted scores",
                "Pearson's r with the measured scores.",
                evaluation,
            ),
        ]
        if evaluation.across_groups:
            findings.exhibits.append(_across(evaluation.across_groups, evaluation.within_groups))
        findings.exhibits += _accuracy(evaluation.accuracies)
    else:
        findings.notes.append("The models have not been cross-validated yet. That follows their training.")
    if importance := [row for model in models for row in model.importance]:
        findings.exhibits.append(_importance(importance))
    elif any(model.version for model in models):
        findings.notes.append("The accuracy and importance of attributes need labelled attributes.")
    return findings


def _within(measure: str, title: str, caption: str, evaluation: StoredEvaluation) -> Exhibit:
    errors = evaluation.within_groups
    # A constant prediction has no correlation.
    values = {
        (row.tested_on, row.method, row.task): None if row.note else getattr(row, measure)
        for row in errors
        if measure == "mae" or row.method != "mean"
    }
    tasks = [task for task in TASKS if any(row.task == task for row in errors)]
    rows = [
        (group, METHOD_NAMES[method], *(values.get((group, method, task)) for task in tasks))
        for group, method in dict.fromkeys(key[:2] for key in values)
    ]
    caption += f" From {evaluation.procedure}, within each group."
    if measure == "mae":
        spread = max(row.mae_sd for row in errors if row.method == "dfat")
        caption += f" DFAT's error has a standard deviation of up to {spread:.2f} between folds."
    caption += f" The paper is Nguyen et al. (2012). {task_key(tasks)}"
    if any(row.note for row in errors):
        caption += " A dash stands where a method needs labelled attributes and has none."
    return Exhibit(f"within-{measure}", f"{title}, within groups", caption, ("Group", "Method", *tasks), rows)


def _across(across: Sequence[ScoreError], within: Sequence[ScoreError]) -> Exhibit:
    mae = {row[:4]: row.mae for row in (*across, *within)}
    rows = [
        (
            *(row.trained_on, row.tested_on, TASK_NAMES[row.task], row.mae, row.r),
            mae.get((row.trained_on, row.tested_on, row.task, "mean")),
            mae.get((row.tested_on, row.tested_on, row.task, "dfat")),
        )
        for row in across
        if row.method == "dfat"
    ]
    header = ("Trained on", "Tested on", "Task", "MAE", "r", "MAE of the mean", "MAE within the tested group")
    caption = "DFAT, trained on one group's scores and tested on another's, on people whom it has not seen."
    return Exhibit("across", "Predicting from one group to another", caption, header, rows)


def _accuracy(accuracies: Sequence[Accuracy]) -> Iterator[Exhibit]:
    caption = (
        "The share of held-out instances whose consensus DFAT predicts. The black stroke is the share"
        " reached by always answering the most common value."
    )
    for name, groups in in_sets("accuracy", list(dict.fromkeys(row.group for row in accuracies))):
        own = [row for row in accuracies if row.group in groups]
        plot = Bars(
            "",
            list(dict.fromkeys(row.attribute for row in own)),
            {(row.attribute, row.group): 100 * row.accuracy for row in own},
            {(row.attribute, row.group): 100 * row.baseline for row in own},
        )
        drawing = bars([plot], groups, from_zero("Accuracy (%)", 100), columns=1)
        header = ("Group", "Attribute", "Accuracy", "Most common value")
        yield Exhibit(name, "Accuracy of predicted attributes", caption, header, own, drawing)


def _importance(rows: Sequence[Importance]) -> Exhibit:
    plots = []
    for group in dict.fromkeys(row.group for row in rows):
        values = {(row.attribute, row.task): row.importance for row in rows if row.group == group}
        tasks = [task for task in TASKS if any(key[1] == task for key in values)]
        plots.append(Matrix(group, list(dict.fromkeys(attribute for attribute, _ in values)), tasks, values))
    caption = (
        "The largest absolute weight that DFAT gives any of an attribute's values, as a share of the task's"
        f" largest. It describes the model, and shows no cause. A dash marks a modality that the task lacks."
        f" {task_key(row.task for row in rows)}"
    )
    drawing = matrices(plots, "Task", "Attribute", from_zero("Importance", 1), cell_height=22)
    header = ("Group", "Task", "Attribute", "Importance")
    return Exhibit("importance", "Importance of attributes in each task", caption, header, rows, drawing)
