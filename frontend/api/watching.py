"""How a study is going, and its scores."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.access import StudyView
from frontend.staff.gallery import METHOD_NAMES, Gallery
from frontend.staff.watching import watch


class TaskProgressSerializer(serializers.Serializer[Any]):
    group = serializers.CharField(source="pool.group.name")
    task = serializers.CharField(source="pool.task")
    status = serializers.CharField(source="pool.status")
    instances = serializers.IntegerField(source="pool.size")
    batches = serializers.IntegerField()
    share = serializers.FloatField(help_text="How much of the quota is met, from 0 to 1.")
    complete = serializers.BooleanField()


class StudyProgressSerializer(serializers.Serializer[Any]):
    instances = serializers.IntegerField()
    raters = serializers.IntegerField()
    active_raters = serializers.IntegerField(help_text="Those who answered in the last five minutes.")
    batches = serializers.IntegerField()
    batches_left = serializers.IntegerField()
    batches_per_hour = serializers.FloatField(help_text="Over the last hour.")
    seconds_left = serializers.FloatField(allow_null=True)
    share = serializers.FloatField()
    tasks = TaskProgressSerializer(source="pools", many=True)


class Progress(StudyView):
    """Coverage for each group and task, and the pace."""

    serializer_class = StudyProgressSerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.shown(watch(self.study))


class ScoreSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    component = serializers.IntegerField(help_text="Scores compare only within one component.")
    rank = serializers.IntegerField(help_text="Within the component. Scores equal to two decimals share one.")
    score = serializers.FloatField()
    low = serializers.FloatField(
        allow_null=True, help_text="Of the 95% interval; null while that is pending."
    )
    high = serializers.FloatField(allow_null=True)
    raw = serializers.FloatField()
    raters = serializers.IntegerField()
    media = serializers.DictField(child=serializers.CharField())


class ScorePageSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    results = ScoreSerializer(many=True)
    pending = serializers.BooleanField(help_text="There are answers that these scores do not hold yet.")
    settings = serializers.DictField()
    reliability = serializers.FloatField(allow_null=True, help_text="Split-half, as last measured.")


class ScoreQuery(serializers.Serializer[Any]):
    task = serializers.CharField()
    group = serializers.CharField(required=False, help_text="By default the first.")
    method = serializers.ChoiceField(list(METHOD_NAMES), default="svm")
    page = serializers.IntegerField(required=False)
    page_size = serializers.IntegerField(required=False)


class Scores(StudyView):
    """One task's scores, by component and then best first."""

    serializer_class = ScorePageSerializer

    @extend_schema(parameters=[ScoreQuery])
    def get(self, request: Request, slug: str) -> Response:
        query = self.query(ScoreQuery)
        pools = self.study.pools.filter(task=query["task"]).order_by("group")
        if group := query.get("group"):
            pools = pools.filter(group__name=group)
        gallery = Gallery(get_object_or_404(pools[:1]), query["method"])
        page = self.paginate_queryset(gallery)  # type: ignore[arg-type]
        response = self.get_paginated_response(ScoreSerializer(page, many=True).data)
        response.data |= {name: getattr(gallery, name) for name in ("pending", "settings", "reliability")}
        return response
