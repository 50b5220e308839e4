from typing import Any

from rest_framework import serializers

from annotation.video.models import MIN_WIDTH, Candidate, Pick, Video


class VideoSerializer(serializers.ModelSerializer[Video]):
    state = serializers.CharField(help_text="waiting, ready or failed")

    class Meta:
        model = Video
        fields = ["id", "name", "state", "problem", "sha256", "width", "height", "seconds", "created_at"]


class VideoUploadSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=255, help_text="The file's name.")
    min_width = serializers.IntegerField(min_value=1, max_value=10_000, default=MIN_WIDTH)


class CandidateSerializer(serializers.ModelSerializer[Candidate]):
    class Meta:
        model = Candidate
        fields = ["id", "modality", "time", "start", "end", "proposal", "extent"]


class ChoiceSerializer(serializers.Serializer[Any]):
    candidate = serializers.IntegerField(min_value=1, max_value=2**53)
    edges = serializers.ListField(
        child=serializers.FloatField(),
        max_length=4,
        required=False,
        help_text="The crop or the cut, within the candidate's extent. Default: its proposal.",
    )


class ChoicesSerializer(serializers.Serializer[Any]):
    face = ChoiceSerializer(required=False)
    dressing = ChoiceSerializer(required=False)
    voice = ChoiceSerializer(required=False)


class PickSerializer(serializers.ModelSerializer[Pick]):
    choices = ChoicesSerializer()
    instance_key = serializers.CharField(
        source="instance.key",
        read_only=True,
        allow_null=True,
        help_text="The instance's key, once a worker has made it.",
    )

    class Meta:
        model = Pick
        fields = ["id", "name", "group", "person", "choices", "instance_key", "problem", "notes"]
        read_only_fields = ["problem", "notes"]
