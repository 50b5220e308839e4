"""Rater groups, and the study's own questions."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import questions
from annotation.models import Group, Question
from frontend.api.access import StudyView
from frontend.staff import designing


class GroupSerializer(serializers.ModelSerializer[Group]):
    class Meta:
        model = Group
        fields = ("id", "name", "max_raters", "batches_per_rater")


class GroupList(StudyView):
    serializer_class = GroupSerializer
    many = True

    def get(self, request: Request, slug: str) -> Response:
        return self.listed(self.study.groups.all())

    @extend_schema(responses={201: GroupSerializer})
    def post(self, request: Request, slug: str) -> Response:
        return self.shown(designing.add_group(self.study, self.user, **self.valid()), 201)


class GroupDetail(StudyView):
    serializer_class = GroupSerializer

    def patch(self, request: Request, slug: str, pk: int) -> Response:
        group = get_object_or_404(self.study.groups, pk=pk)
        designing.change_group(group, self.user, **self.valid(partial=True))
        return self.shown(group)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Remove a group that has no raters or instances."""
        designing.remove_group(get_object_or_404(self.study.groups, pk=pk), self.user)
        return Response(status=204)


class OwnQuestionSerializer(serializers.ModelSerializer[Question]):
    options = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Question
        fields = questions.FIELDS


class OwnQuestionsSerializer(serializers.Serializer[Any]):
    questions = OwnQuestionSerializer(many=True)


class Questions(StudyView):
    serializer_class = OwnQuestionsSerializer

    def get(self, request: Request, slug: str) -> Response:
        """What participants are asked as they join."""
        return self.shown(self.study)

    def put(self, request: Request, slug: str) -> Response:
        """Replace the questions. One that has been answered can only gain options."""
        designing.set_questions(self.study, self.user, self.valid()["questions"])
        return self.shown(self.study)
