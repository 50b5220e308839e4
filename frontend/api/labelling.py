"""Labelling jobs, the quality of their labels, the review queue and the annotators."""

from typing import Any

from django.db.models import prefetch_related_objects
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.labelling import planning, quality, review
from annotation.labelling.models import Item, LabellingJob
from frontend.api.access import StudyView
from frontend.staff import labelling


def _names(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=help_text)


class LabellingProgressSerializer(serializers.Serializer[Any]):
    open = serializers.IntegerField()
    agreed = serializers.IntegerField()
    unresolved = serializers.IntegerField()
    settled = serializers.IntegerField()
    gold = serializers.IntegerField()
    share = serializers.FloatField(help_text="Of the items, those on which nobody more will be asked.")


class LabellingJobSerializer(serializers.ModelSerializer[LabellingJob]):
    attributes = _names("Empty: all, or the default ones if the study has none.")
    instances = _names("Empty: all.")
    groups = _names("Empty: anyone with the link.")
    progress = LabellingProgressSerializer(read_only=True)

    class Meta:
        model = LabellingJob
        fields = ("id", *planning.FIELDS, *planning.LISTS, "progress")

    def to_representation(self, instance: LabellingJob) -> dict[str, Any]:
        counted = self.context.get("progress", {}).get(instance) or planning.job_progress(instance)
        progress = LabellingProgressSerializer(counted).data
        return {"id": instance.pk, **planning.describe_job(instance), "progress": progress}


class JobList(StudyView):
    serializer_class = LabellingJobSerializer
    many = True

    def get(self, request: Request, slug: str) -> Response:
        progress = dict(labelling.jobs_with_progress(self.study, planning.attribute_progress(self.study)))
        page: list[Any] = self.paginate_queryset(list(progress)) or []  # type: ignore[arg-type]
        prefetch_related_objects(page, "instances", "groups")
        jobs = LabellingJobSerializer(page, many=True, context={"progress": progress})
        return self.get_paginated_response(jobs.data)

    @extend_schema(responses={201: LabellingJobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """An open job. Its link appears among the study's links, under the job's name."""
        return self.shown(labelling.create_job(self.study, self.user, **self.valid()), 201)


class JobDetail(StudyView):
    serializer_class = LabellingJobSerializer

    def patch(self, request: Request, slug: str, pk: int) -> Response:
        job = get_object_or_404(self.study.labelling_jobs, pk=pk)
        labelling.change_job(job, self.user, **self.valid(partial=True))
        return self.shown(job)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Remove a job that nobody has joined."""
        labelling.remove_job(get_object_or_404(self.study.labelling_jobs, pk=pk), self.user)
        return Response(status=204)


class LabelQualitySerializer(serializers.Serializer[Any]):
    attribute = serializers.CharField(source="attribute.name")
    labels = serializers.IntegerField()
    cant_tell = serializers.IntegerField()
    alpha = serializers.FloatField(allow_null=True, help_text="Krippendorff's.")
    distribution = serializers.DictField(help_text="By the instances' group, the count of each value.")
    pending = serializers.BooleanField()


class Quality(StudyView):
    serializer_class = LabelQualitySerializer
    many = True

    def get(self, request: Request, slug: str) -> Response:
        """Each attribute that a worker has measured."""
        return self.listed([measured for _, measured in quality.attribute_quality(self.study) if measured])


class CaseSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="item.pk")
    instance = serializers.CharField(source="item.instance.name")
    attribute = serializers.CharField(source="item.attribute.name")
    state = serializers.ChoiceField(Item.State.values, source="item.state")
    value = serializers.CharField(source="item.value.name", allow_null=True)
    settled_by = serializers.CharField(source="item.settled_by.username", allow_null=True)
    votes = serializers.DictField(child=serializers.IntegerField())
    cant_tell = serializers.IntegerField()
    dawid_skene = serializers.CharField(source="estimate.name", allow_null=True)
    confidence = serializers.FloatField(allow_null=True)


class StateQuery(serializers.Serializer[Any]):
    state = serializers.ChoiceField(Item.State.values, default=Item.State.UNRESOLVED.value)


class ItemList(StudyView):
    serializer_class = CaseSerializer
    many = True

    @extend_schema(parameters=[StateQuery])
    def get(self, request: Request, slug: str) -> Response:
        """Attributes of instances with their votes; by default the review queue."""
        page = self.paginate_queryset(review.queue(self.study, **self.query(StateQuery)))
        return self.get_paginated_response(CaseSerializer(review.cases(page or []), many=True).data)


class SettlementSerializer(serializers.Serializer[Any]):
    value = serializers.CharField(allow_null=True, help_text="Null hands it back to the annotators.")


class Settlement(StudyView):
    serializer_class = SettlementSerializer

    @extend_schema(responses=CaseSerializer)
    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Give an item that has no majority its value, on record."""
        item = review.get_item(self.study, pk)
        labelling.settle(item, self.user, self.valid()["value"])
        return Response(CaseSerializer(review.cases([item])[0]).data)


class AnnotatorSerializer(serializers.Serializer[Any]):
    pseudonym = serializers.CharField(source="rater.pseudonym")
    excluded = serializers.BooleanField(source="rater.excluded")
    labels = serializers.IntegerField(source="record.labels", default=0)
    agreement = serializers.FloatField(source="record.agreement", allow_null=True)
    gold_accuracy = serializers.FloatField(source="record.gold_accuracy", allow_null=True)
    seconds = serializers.FloatField(source="record.seconds", allow_null=True)


class AnnotatorList(StudyView):
    serializer_class = AnnotatorSerializer
    many = True

    def get(self, request: Request, slug: str) -> Response:
        """Exclude or erase one under `raters/`."""
        page = self.paginate_queryset(labelling.annotators(self.study)) or []
        records = quality.annotator_records(self.study, [rater.pk for rater in page])
        rows = [{"rater": rater, "record": records.get(rater.pk)} for rater in page]
        return self.get_paginated_response(AnnotatorSerializer(rows, many=True).data)
