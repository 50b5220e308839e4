"""The rater API for labelling. Annotators join, finish and withdraw as rankers do."""

from typing import Any

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotFound
from django.utils import translation
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.auth import RaterView, bearer_token
from annotation.api.views import refusals
from annotation.joining import rater_for
from annotation.labelling import asking, payloads
from annotation.labelling.models import Value
from annotation.sending import send_file
from annotation.staff import api_tokens
from annotation.staff.roles import can_read


class AnnotatorView(RaterView):
    def respond(self, turn: asking.Turn) -> Response:
        language = self.rater.study.language or translation.get_language_from_request(self.request)
        with translation.override(language):
            return Response(payloads.turn_payload(turn))


class NextAsks(AnnotatorView):
    @extend_schema(
        tags=["rater"],
        request=None,
        responses={200: payloads.LabellingTurnSerializer, **refusals(401, 404, 409)},
    )
    def post(self, request: Request) -> Response:
        """Get the questions that you hold, topped up with new ones."""
        return self.respond(asking.next_asks(self.rater))


class SubmitLabel(AnnotatorView):
    # Shared, because building a serializer costs more than using it.
    body = payloads.GivenLabelSerializer()

    @extend_schema(
        tags=["rater"],
        request=payloads.GivenLabelSerializer,
        responses={200: payloads.LabellingTurnSerializer, **refusals(400, 401, 404, 409)},
    )
    def put(self, request: Request, ask_id: int) -> Response:
        """Store a label and get the questions that you then hold. Sending it again is harmless."""
        answer: dict[str, Any] = self.body.run_validation(request.data)
        return self.respond(asking.submit_label(self.rater, ask_id, answer["value"], answer["milliseconds"]))


@require_safe
def example(request: HttpRequest, value_id: int) -> HttpResponseBase:
    """A study's own example goes only to its annotators and its staff."""
    value = Value.objects.select_related("attribute__study").exclude(example="").filter(pk=value_id).first()
    if value is None:
        return HttpResponseNotFound()
    study, token = value.attribute.study, bearer_token(request)
    rater = rater_for(token) if token else None
    if rater is not None:
        allowed = rater.labels.filter(item__attribute=value.attribute).exists()
    else:
        allowed = can_read((api_tokens.holder(token) if token else None) or request.user, study)
    return send_file(request, default_storage.path(value.example)) if allowed else HttpResponseNotFound()
