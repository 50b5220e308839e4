"""What the rater API takes and gives."""

from dataclasses import asdict
from typing import Any

from rest_framework import serializers

from annotation import attention, wording
from annotation.api.media import media_url, shown_as
from annotation.batches import Turn
from annotation.models import Rater, Study
from annotation.models.studies import MAX_BATCH_SIZE
from annotation.tasks import MODALITIES, TASKS


class JoinSerializer(serializers.Serializer[Any]):
    consent = serializers.BooleanField()
    adult = serializers.BooleanField()
    group = serializers.CharField(
        default=None, allow_null=True, allow_blank=True, help_text="Not needed if there is only one."
    )
    answers = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        default=dict,
        help_text="To the study's own questions, by name.",
    )


class CheckSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    target = serializers.ChoiceField(attention.SHAPES, help_text="The shape that the rater is told to like.")
    shapes = serializers.ListField(child=serializers.ChoiceField(attention.SHAPES))


class CheckAnswerSerializer(serializers.Serializer[Any]):
    shape = serializers.ChoiceField(attention.SHAPES)


class JoinedSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(help_text="Send it as `Authorization: Bearer TOKEN`.")


class RankingSerializer(serializers.Serializer[Any]):
    order = serializers.ListField(
        child=serializers.CharField(), max_length=MAX_BATCH_SIZE, help_text="The items' keys, best first."
    )
    times = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**53),
        max_length=MAX_BATCH_SIZE,
        default=None,
        allow_null=True,
        help_text="Milliseconds from the start of ranking to each Like, in the same order.",
    )


class ItemSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    face = serializers.CharField(allow_null=True)
    dressing = serializers.CharField(allow_null=True)
    voice = serializers.CharField(allow_null=True)


class BatchSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    task = serializers.ChoiceField(list(TASKS))
    question = serializers.CharField()
    items = ItemSerializer(many=True, help_text="In the order of the cards. Media URLs need the token.")


class RaterProgressSerializer(serializers.Serializer[Any]):
    done = serializers.IntegerField()
    total = serializers.IntegerField(help_text="The most that this rater can be asked for.")


class TurnSerializer(serializers.Serializer[Any]):
    batch = BatchSerializer(allow_null=True)
    reason = serializers.ChoiceField(["done", "wait"], required=False, help_text="Why there is no batch.")
    check = CheckSerializer(required=False, help_text="An attention check to ask before the batch.")
    progress = RaterProgressSerializer()


def batch_item(key: str, task: str, study: Study) -> dict[str, str | None]:
    urls = {modality: media_url(key, shown_as(modality, task, study)) for modality in TASKS[task]}
    return {"key": key, **dict.fromkeys(MODALITIES), **urls}


def turn_payload(turn: Turn, rater: Rater) -> dict[str, Any]:
    """A `TurnSerializer`, built directly because it is sent after every answer."""
    progress = {"done": turn.done, "total": turn.total}
    if turn.batch is None:
        return {"batch": None, "reason": turn.reason, "progress": progress}
    task = turn.batch.pool.task
    batch = {
        "id": turn.batch.pk,
        "task": task,
        "question": wording.question(rater.study),
        "items": [batch_item(key, task, rater.study) for key in turn.keys],
    }
    check = attention.due_check(rater)
    return {"batch": batch, "progress": progress} | ({"check": asdict(check)} if check else {})
