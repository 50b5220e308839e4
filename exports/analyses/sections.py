"""The analyses, in the order in which pages and the report show them."""

from collections.abc import Callable
from typing import NamedTuple

from annotation.errors import Missing
from annotation.models import Study
from exports.analyses import attributes, averages, certainty, groups, prediction, scores, tasks
from exports.analyses.exhibits import Choices, Exhibit, Findings
from exports.analyses.methods import section as methods
from exports.moment import Moment, moment_of


class Section(NamedTuple):
    name: str
    title: str
    analyse: Callable[[Moment, Choices], Findings]
    # The fields of `Choices` that change it.
    choices: tuple[str, ...] = ()


SECTIONS = (
    Section("scores", "Scores", scores.analyse, ("method",)),
    Section("certainty", "Certainty", certainty.analyse, ("method", "target")),
    Section("averages", "Averages", averages.analyse),
    Section("tasks", "Tasks", tasks.analyse),
    Section("groups", "Groups", groups.analyse, ("method",)),
    Section("attributes", "Attributes", attributes.analyse),
    Section("prediction", "Prediction", prediction.analyse),
    Section("methods", "Methods", methods.analyse),
)


def find_section(name: str) -> Section:
    for section in SECTIONS:
        if section.name == name:
            return section
    raise Missing(f"There is no analysis “{name}”. Choose from {', '.join(each.name for each in SECTIONS)}.")


def findings_of(study: Study, section: Section, choices: Choices) -> Findings:
    with moment_of(study) as moment:
        return section.analyse(moment, choices)


def find_exhibit(study: Study, section: str, name: str, choices: Choices) -> Exhibit:
    for exhibit in findings_of(study, find_section(section), choices).exhibits:
        if exhibit.name == name:
            return exhibit
    raise Missing(f"This analysis has nothing called “{name}” now.")
