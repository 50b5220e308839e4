"""The estimator and the goal that a reader asks for in a query string."""

from decimal import Decimal
from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from annotation.errors import Refusal
from exports.analyses.exhibits import METHOD_NAMES, Choices


class ChoicesQuery(serializers.Serializer[Any]):
    method = serializers.ChoiceField(list(METHOD_NAMES), default=Choices().method)
    target = serializers.DecimalField(
        3,
        2,
        min_value=Decimal("0.5"),
        max_value=Decimal("0.99"),
        default=Decimal(str(Choices().target)),
        help_text="The reliability to aim for.",
    )


def read_choices(query: QueryDict) -> Choices:
    chosen = ChoicesQuery(data=query)
    if not chosen.is_valid():
        problems = [f"{name}: {errors[0]}" for name, errors in chosen.errors.items()]
        raise Refusal("This analysis cannot be made.", problems)
    return Choices(chosen.validated_data["method"], float(chosen.validated_data["target"]))
