"""The distance between tasks (the paper's Figure 9)."""

from collections.abc import Iterable

from annotation.tasks import TASK_NAMES, TASKS
from exports.analyses.exhibits import Choices, Exhibit, Findings
from exports.charts.matrices import Matrix, matrices
from exports.charts.panels import from_zero
from exports.distances import Distance, task_distances
from exports.moment import Moment


def analyse(moment: Moment, choices: Choices) -> Findings:
    findings = Findings(pending=moment.scores_pending)
    distances = task_distances(moment.scored)
    if not distances:
        findings.notes.append("A distance needs one group's scores of the same instances in two tasks.")
        return findings
    groups = dict.fromkeys(each.group for each in distances)
    plots = [_matrix(group, [each for each in distances if each.group == group]) for group in groups]
    scale = from_zero("Distance, in points of score", max(each.distance for each in distances))
    caption = (
        "The mean absolute difference between an instance's scores in two tasks. Small values mean that the"
        f" tasks are judged alike. {task_key(task for plot in plots for task in plot.rows)}"
    )
    header = ("Group", "First task", "Second task", "Instances", "Distance", "r")
    drawing = matrices(plots, "Task", "Task", scale, cell_height=38)
    findings.exhibits += [
        Exhibit("distances", "The distance between tasks", caption, header, distances, drawing),
        _extremes(distances),
    ]
    return findings


def task_key(tasks: Iterable[str]) -> str:
    shown = set(tasks)
    return "; ".join(f"{task}: {name.lower()}" for task, name in TASK_NAMES.items() if task in shown) + "."


def _matrix(group: str, distances: list[Distance]) -> Matrix:
    values = {(each.first, each.second): each.distance for each in distances}
    values |= {(second, first): distance for (first, second), distance in values.items()}
    tasks = [task for task in TASKS if any(task in pair for pair in values)]
    return Matrix(group, tasks, tasks, values)


def _extremes(distances: list[Distance]) -> Exhibit:
    rows = []
    for group in dict.fromkeys(each.group for each in distances):
        own = sorted((each for each in distances if each.group == group), key=lambda each: each.distance)
        ends = (("Closest", own[0]), ("Farthest", own[-1])) if len(own) > 1 else (("Only", own[0]),)
        rows += [(group, end, f"{each.first} and {each.second}", *each[3:]) for end, each in ends]
    header = ("Group", "Pair", "Tasks", "Instances", "Distance", "r")
    caption = "r is Pearson's correlation between the two tasks' scores."
    return Exhibit("extremes", "The closest and the farthest tasks", caption, header, rows)
