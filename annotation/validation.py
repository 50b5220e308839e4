"""A model's own rules, reported as one refusal."""

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from annotation.errors import Refusal


def check_fields(record: Model, message: str) -> None:
    try:
        record.full_clean()
    except ValidationError as error:
        problems = [
            text if field == NON_FIELD_ERRORS else f"{field}: {text}"
            for field, texts in error.message_dict.items()
            for text in texts
        ]
        raise Refusal(message, problems) from error
