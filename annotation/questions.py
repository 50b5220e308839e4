"""The study's own questions to its raters, such as an age band."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotation.errors import Conflict, Refusal
from annotation.locking import locked
from annotation.models import Question, Study
from annotation.validation import check_fields

FIELDS = ("name", "text", "options", "required")
MAX_QUESTIONS = 30
MAX_OPTIONS = 300


def described(study: Study) -> list[dict[str, Any]]:
    return [dict(question) for question in study.questions.values(*FIELDS)]


def set_questions(study: Study, wanted: Sequence[Mapping[str, Any]]) -> None:
    """Replace the questions. One that raters have answered can only gain options."""
    if len(wanted) > MAX_QUESTIONS:
        raise Refusal(f"A study can ask at most {MAX_QUESTIONS} questions of its own.")
    with locked(study):
        earlier = list(study.questions.all())
        study.questions.all().delete()
        current = {question.name: question for question in (_create(study, fields) for fields in wanted)}
        for old in earlier:
            new = current.get(old.name)
            kept = new is not None and new.text == old.text and set(new.options) >= set(old.options)
            if not kept and any(
                old.name in answers for answers in study.raters.values_list("answers", flat=True)
            ):
                raise Conflict(
                    f"Raters have answered the question {old.name!r}, so it can only gain options."
                )


def _create(study: Study, fields: Mapping[str, Any]) -> Question:
    question = Question(study=study, **fields)
    message = f"The question {question.name!r} is not valid."
    options = question.options
    if not (
        isinstance(options, list)
        and all(
            isinstance(option, str) and 0 < len(option.strip()) <= 200 and "\0" not in option
            for option in options
        )
        and 2 <= len({option.strip() for option in options}) == len(options) <= MAX_OPTIONS
    ):
        raise Refusal(message, [f"options: Give 2 to {MAX_OPTIONS} different texts of up to 200 characters."])
    question.options = [option.strip() for option in options]
    check_fields(question, message)
    question.save()
    return question


def checked_answers(study: Study, answers: Mapping[str, str]) -> dict[str, str]:
    """The answers without the blank ones, if each is one of its question's options."""
    given = {name: answer for name, answer in answers.items() if answer}
    asked = {question.name: question for question in study.questions.all()}
    problems = [f"{name}: The study asks no such question." for name in given if name not in asked]
    problems += [
        f"{name}: Choose one of {', '.join(question.options)}."
        for name, question in asked.items()
        if (name in given or question.required) and given.get(name) not in question.options
    ]
    if problems:
        raise Refusal(_("Please answer the questions."), problems)
    return given
