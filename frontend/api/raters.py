"""Raters, their measures, exclusion and erasure."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Rater
from frontend.api.access import StudyView
from frontend.api.instances import SearchQuery
from frontend.staff import raters


class RaterSerializer(serializers.ModelSerializer[Rater]):
    group = serializers.CharField(source="group.name", allow_null=True)
    answers = serializers.DictField(child=serializers.CharField())
    seconds = serializers.FloatField(source="quality.seconds", allow_null=True, help_text="Median per batch.")
    agreement = serializers.FloatField(source="quality.agreement", allow_null=True)
    position = serializers.FloatField(source="quality.position", allow_null=True)
    flags = serializers.SerializerMethodField()

    class Meta:
        model = Rater
        fields = (
            *("pseudonym", "group", "source", "activity", "answers", "joined_at", "active_at", "finished_at"),
            *("batches_done", "seconds", "agreement", "position", "checks_passed", "checks_failed", "flags"),
            *("excluded", "exclusion_reason"),
        )

    def get_flags(self, rater: Rater) -> list[str]:
        return raters.flags(rater)


class RaterQuery(SearchQuery):
    view = serializers.ChoiceField(list(raters.VIEWS), required=False)
    order = serializers.ChoiceField(list(raters.ORDERS), required=False)


class RaterList(StudyView):
    serializer_class = RaterSerializer
    many = True

    @extend_schema(parameters=[RaterQuery])
    def get(self, request: Request, slug: str) -> Response:
        """Rankers, then annotators. Owners can also search by recruitment id."""
        return self.listed(raters.listing(self.study, self.role, **self.query(RaterQuery)))


class RaterDetail(StudyView):
    serializer_class = RaterSerializer

    def get(self, request: Request, slug: str, pseudonym: str) -> Response:
        return self.shown(get_object_or_404(self.study.raters, pseudonym=pseudonym))

    def delete(self, request: Request, slug: str, pseudonym: str) -> Response:
        """Erase the rater and their answers."""
        raters.erase(get_object_or_404(self.study.raters, pseudonym=pseudonym), self.user)
        return Response(status=204)


class ExclusionSerializer(serializers.Serializer[Any]):
    excluded = serializers.BooleanField()
    reason = serializers.CharField(max_length=500, required=False, allow_blank=True)


class Exclusion(StudyView):
    serializer_class = ExclusionSerializer

    @extend_schema(responses=RaterSerializer)
    def put(self, request: Request, slug: str, pseudonym: str) -> Response:
        """Exclude a rater or include them again. Their answers are kept; coverage and scores follow."""
        rater = get_object_or_404(self.study.raters, pseudonym=pseudonym)
        raters.set_excluded(rater, self.user, **self.valid())
        return Response(RaterSerializer(rater).data)
