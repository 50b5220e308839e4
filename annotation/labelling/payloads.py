"""What the labelling API takes and gives."""

from typing import Any

from rest_framework import serializers

from annotation.api.media import media_url
from annotation.api.payloads import RaterProgressSerializer
from annotation.labelling.asking import Turn
from annotation.labelling.defaults import translated
from annotation.labelling.examples import example_url, is_sound
from annotation.labelling.models import Attribute, Value


class GivenLabelSerializer(serializers.Serializer[Any]):
    value = serializers.CharField(allow_null=True, help_text="A value's name, or null for “can't tell”.")
    milliseconds = serializers.IntegerField(
        min_value=0,
        max_value=2**53,
        default=None,
        allow_null=True,
        help_text="From showing it to the answer.",
    )


class OfferedValueSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    text = serializers.CharField()
    picture = serializers.CharField(allow_null=True, help_text="The URL of an example.")
    sound = serializers.CharField(allow_null=True, help_text="The URL of an example.")


class AskedAttributeSerializer(serializers.Serializer[Any]):
    modality = serializers.CharField()
    question = serializers.CharField()
    values = OfferedValueSerializer(many=True)


class AskSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    attribute = serializers.CharField(help_text="A key of `attributes`.")
    key = serializers.CharField(help_text="The instance's.")
    media = serializers.CharField(help_text="The stimulus's URL, which needs the token.")


class LabellingTurnSerializer(serializers.Serializer[Any]):
    asks = AskSerializer(many=True, help_text="All that you hold, oldest first.")
    attributes = serializers.DictField(child=AskedAttributeSerializer())
    reason = serializers.ChoiceField(["done", "wait"], required=False, help_text="Why you hold nothing.")
    progress = RaterProgressSerializer()


def turn_payload(turn: Turn) -> dict[str, Any]:
    """A `LabellingTurnSerializer`, built directly because it is sent after every answer."""
    asks = [
        {
            "id": ask.id,
            "attribute": ask.attribute.name,
            "key": ask.key,
            "media": media_url(ask.key, ask.attribute.modality),
        }
        for ask in turn.asks
    ]
    asked = {ask.attribute.name: ask.attribute for ask in turn.asks}
    attributes = {name: _attribute(attribute) for name, attribute in asked.items()}
    payload = {"asks": asks, "attributes": attributes, "progress": {"done": turn.done, "total": turn.total}}
    return payload | ({"reason": turn.reason} if turn.reason else {})


def _attribute(attribute: Attribute) -> dict[str, Any]:
    values = [_value(value) for value in attribute.values.all()]
    return {"modality": attribute.modality, "question": translated(attribute.question), "values": values}


def _value(value: Value) -> dict[str, str | None]:
    example = {"picture": None, "sound": None, "sound" if is_sound(value) else "picture": example_url(value)}
    return {"name": value.name, "text": translated(value.text) or value.name, **example}
