"""Joining, ranking and leaving."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation import attention, batches, erasing, joining
from annotation.api import payloads
from annotation.api.auth import RaterView
from annotation.api.errors import ErrorSerializer
from annotation.errors import Conflict
from annotation.models import Link, Rater


def refusals(*statuses: int) -> dict[int, type[ErrorSerializer]]:
    return dict.fromkeys(statuses, ErrorSerializer)


class Join(APIView):
    permission_classes = []

    @extend_schema(
        tags=["rater"],
        request=payloads.JoinSerializer,
        responses={201: payloads.JoinedSerializer, **refusals(400, 404, 409)},
    )
    def post(self, request: Request, code: str) -> Response:
        """Consent, and become a rater. A Prolific or SONA link also needs the query that they add."""
        link = joining.find_link(code)
        body = payloads.JoinSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        joined = joining.join(link, query=request.query_params, **body.validated_data)
        return Response({"token": joined.token}, 201)


class RankerView(RaterView):
    @property
    def ranker(self) -> Rater:
        if self.rater.activity != Link.Activity.RANK:
            raise Conflict("You joined to label, not to rank.")
        return self.rater


class NextBatch(RankerView):
    @extend_schema(
        tags=["rater"], request=None, responses={200: payloads.TurnSerializer, **refusals(401, 404, 409)}
    )
    def post(self, request: Request) -> Response:
        """Get your open batch, or a new one."""
        return Response(payloads.turn_payload(batches.next_batch(self.ranker), self.rater))


class FollowingBatch(RankerView):
    @extend_schema(
        tags=["rater"], request=None, responses={200: payloads.TurnSerializer, **refusals(401, 404, 409)}
    )
    def post(self, request: Request, batch_id: int) -> Response:
        """Get the batch that will follow your open one, to load its media early. It is held for you."""
        return Response(payloads.turn_payload(batches.following_batch(self.ranker, batch_id), self.rater))


class SubmitRanking(RankerView):
    # Shared, because building a serializer costs more than using it.
    body = payloads.RankingSerializer()

    @extend_schema(
        tags=["rater"],
        request=payloads.RankingSerializer,
        responses={200: payloads.TurnSerializer, **refusals(400, 401, 404, 409)},
    )
    def put(self, request: Request, batch_id: int) -> Response:
        """Store a ranking and get the next batch. Sending it again is harmless."""
        answer = self.body.run_validation(request.data)
        turn = batches.submit_ranking(self.ranker, batch_id, answer["order"], answer["times"])
        return Response(payloads.turn_payload(turn, self.rater))


class AnswerCheck(RankerView):
    @extend_schema(
        tags=["rater"],
        request=payloads.CheckAnswerSerializer,
        responses={204: None, **refusals(400, 401, 404, 409)},
    )
    def put(self, request: Request, number: int) -> Response:
        """Answer an attention check. Only the first answer counts."""
        body = payloads.CheckAnswerSerializer(data=request.data)
        body.is_valid(raise_exception=True)
        attention.answer_check(self.ranker, number, body.validated_data["shape"])
        return Response(status=204)


class Finish(RaterView):
    @extend_schema(tags=["rater"], request=None, responses={204: None, **refusals(401, 404)})
    def post(self, request: Request) -> Response:
        """Stop, and give back the work that you hold."""
        joining.finish(self.rater)
        return Response(status=204)


class Withdraw(RaterView):
    @extend_schema(tags=["rater"], request=None, responses={204: None, **refusals(401, 404)})
    def post(self, request: Request) -> Response:
        """Erase yourself and all your answers."""
        erasing.erase_rater(self.rater)
        return Response(status=204)
