"""Raters under their pseudonyms, and what they agreed to. Recruitment ids are in `exports.recruits` alone."""

from collections.abc import Iterator

from annotation.models import Question, Rater
from exports.columns import Column, Row, Table
from exports.moment import Moment
from scoring.models import RaterQuality

# Each column, and the field of a rater that it holds.
_COLUMNS = {
    Column("rater", "text", "A random pseudonym."): "pseudonym",
    Column("group", "text", "As they declared it or their link fixed it."): "group__name",
    Column("source", "text", "participant, simulated or imported."): "source",
    Column("activity", "text", "rank or label."): "activity",
    Column("recruited_by", "text", "The kind of link: open, invitation, prolific or sona."): "link__kind",
    Column("consent", "integer", "The wording that they agreed to.", "consents/consent"): "consent",
    Column("joined_at", "time", "When they joined, or were imported."): "joined_at",
    Column("finished_at", "time", "When they finished. Empty if they have not."): "finished_at",
    Column("batches", "integer", "Rankings that they gave."): "batches_done",
    Column("checks_passed", "integer", "Attention checks passed."): "checks_passed",
    Column("checks_failed", "integer", "Attention checks failed."): "checks_failed",
    Column("median_seconds", "number", "Their median time for a batch."): "quality__seconds",
    Column("agreement", "number", "Their correlation with the other included raters."): "quality__agreement",
    Column("position_bias", "number", "Correlation of card position with rank."): "quality__position",
    **{Column(name, "flag", f"{text}."): f"quality__{name}" for name, text in RaterQuality.FLAGS.items()},
    Column("excluded", "flag", "Staff left their answers out of all results."): "excluded",
}
_REASON = Column("exclusion_reason", "text", "Why, in the words of the staff.")


def raters(moment: Moment) -> Table:
    questions = list(moment.study.questions.all())
    columns = [*_COLUMNS, _REASON]
    for question in questions:
        name = question.name
        while name.casefold() in {column.name.casefold() for column in columns}:
            name += "_answer"
        columns.append(
            Column(name, "text", f"Their answer to “{question.text}”: {'; '.join(question.options)}.")
        )
    meaning = "Everyone who joined and has not withdrawn. A measure is empty until there are answers enough."
    return Table("raters", meaning, columns, _rater_rows(moment, questions))


def _rater_rows(moment: Moment, questions: list[Question]) -> Iterator[Row]:
    fields = ("exclusion_reason", "source", "outside_id", "pseudonym", "answers", *_COLUMNS.values())
    stored = moment.study.raters.order_by("id").values_list(*fields)
    for reason, source, outside_id, pseudonym, answers, *cells in stored.iterator():
        if outside_id and source == Rater.Source.PARTICIPANT:
            # Staff may have pasted the recruitment id into their note.
            reason = reason.replace(outside_id, pseudonym)
        yield *cells, reason or None, *(answers.get(question.name) for question in questions)


def consents(moment: Moment) -> Table:
    columns = [
        Column("consent", "integer", "The wording's number."),
        Column("first_used_at", "time", "When a rater first agreed to it."),
        Column("text", "text", "The consent page as raters read it."),
    ]
    rows = moment.study.consents.order_by("id").values_list("id", "created_at", "text")
    return Table("consents", "Each wording of the consent that raters agreed to.", columns, rows)
