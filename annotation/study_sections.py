"""The `[[questions]]` of a study file."""

from pathlib import Path
from typing import Any

from annotation import questions
from annotation.errors import Refusal
from annotation.intake.sections import Section, read_fields, unknown_keys
from annotation.models import Question


def _read(tables: Any, folder: Path) -> list[dict[str, Any]]:
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise Refusal("Start each of the questions with [[questions]].")
    found, problems = [], []
    for number, table in enumerate(tables, 1):
        own = unknown_keys(table, questions.FIELDS)
        own += [f"{name} is missing." for name in ("name", "text", "options") if name not in table]
        found.append(read_fields(Question, questions.FIELDS, table, own))
        problems += [f"question {number}: {problem}" for problem in own]
    if problems:
        raise Refusal("The questions are not valid.", problems)
    return found


SECTIONS = [
    Section("questions", _read, questions.set_questions, lambda study: questions.described(study) or None)
]
