"""Every API error has one shape: `detail`, and `problems` with a line for each thing to mend."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler

from annotation.errors import Conflict, Missing, Refusal


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    problems = serializers.ListField(child=serializers.CharField())


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        status = 404 if isinstance(error, Missing) else 409 if isinstance(error, Conflict) else 400
        return Response({"detail": error.message, "problems": error.problems}, status)
    if isinstance(error, OperationalError | InterfaceError):
        logging.getLogger(__name__).error("The database refused a request: %s", error)
        detail = "The server cannot store or read anything just now. Send the request again shortly."
        return Response({"detail": detail, "problems": []}, 503, headers={"Retry-After": "2"})
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": "The request is too large.", "problems": []}, 413)
    if isinstance(error, ValidationError):
        return Response({"detail": "The request is not valid.", "problems": list(_lines(error.detail))}, 400)
    response = exception_handler(error, context)
    if response is not None:
        response.data["problems"] = []
    return response


def _lines(detail: Any, prefix: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for field, inner in detail.items():
            named = prefix if field == api_settings.NON_FIELD_ERRORS_KEY else f"{prefix}{field}: "
            yield from _lines(inner, named)
    elif isinstance(detail, list):
        for inner in detail:
            yield from _lines(inner, prefix)
    else:
        yield f"{prefix}{detail}"
