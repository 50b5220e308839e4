"""Attributes, their examples and gold questions."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.errors import Conflict, Missing
from annotation.labelling import examples, items, review, schema
from annotation.labelling.models import Attribute, Value
from annotation.staff.models import Role
from frontend.api.access import StudyView
from frontend.staff import labelling


class AttributeValueSerializer(serializers.ModelSerializer[Value]):
    example = serializers.SerializerMethodField()

    class Meta:
        model = Value
        fields = (*schema.VALUE_FIELDS, "example")

    def get_example(self, value: Value) -> str | None:
        return examples.example_url(value)


class AttributeSerializer(serializers.ModelSerializer[Attribute]):
    values = AttributeValueSerializer(many=True)

    class Meta:
        model = Attribute
        fields = (*schema.FIELDS, "values")


class AttributeView(StudyView):
    serializer_class: type[serializers.BaseSerializer[Any]] = AttributeSerializer

    @property
    def attribute(self) -> Attribute:
        return schema.get_attribute(self.study, self.kwargs["name"])


class AttributeList(AttributeView):
    many = True

    def get(self, request: Request, slug: str) -> Response:
        return self.listed(items.attributes_of(self.study).prefetch_related("values"))

    @extend_schema(responses={201: AttributeSerializer})
    def post(self, request: Request, slug: str) -> Response:
        fields = self.valid()
        if self.study.attributes.filter(name=fields["name"]).exists():
            raise Conflict("The study already has an attribute of that name.")
        return self.shown(labelling.save_attribute(self.study, self.user, fields), 201)


class Defaults(AttributeView):
    pagination_class = None

    @extend_schema(request=None, responses={201: AttributeSerializer(many=True)})
    def post(self, request: Request, slug: str) -> Response:
        """Add the default attributes that suit the study's media."""
        return Response(
            AttributeSerializer(labelling.add_defaults(self.study, self.user), many=True).data, 201
        )


class AttributeDetail(AttributeView):
    def get(self, request: Request, slug: str, name: str) -> Response:
        return self.shown(self.attribute)

    def patch(self, request: Request, slug: str, name: str) -> Response:
        """Its name stays. Once it has labels, so do its question and values."""
        fields = {**self.valid(partial=True), "name": self.attribute.name}
        return self.shown(labelling.save_attribute(self.study, self.user, fields))

    def delete(self, request: Request, slug: str, name: str) -> Response:
        labelling.remove_attribute(self.attribute, self.user)
        return Response(status=204)


class ValueQuery(serializers.Serializer[Any]):
    value = serializers.CharField()


class ExampleQuery(ValueQuery):
    filename = serializers.CharField(max_length=200, help_text="Its ending tells a picture from a sound.")


class ExampleFile(AttributeView):
    @extend_schema(parameters=[ExampleQuery], request={"application/octet-stream": OpenApiTypes.BINARY})
    def put(self, request: Request, slug: str, name: str) -> Response:
        """Give a value an example picture or sound."""
        return self._save(labelling.example_from(self.query(ExampleQuery)["filename"], *self.sent_file()))

    @extend_schema(parameters=[ValueQuery])
    def delete(self, request: Request, slug: str, name: str) -> Response:
        self._save(None)
        return Response(status=204)

    def _save(self, example: examples.Example | None) -> Response:
        described, name = schema.describe(self.attribute), self.query(ValueQuery)["value"]
        value = next((value for value in described["values"] if value["name"] == name), None)
        if value is None:
            raise Missing(f"The attribute has no value “{name}”.")
        value["example"] = example
        return self.shown(labelling.save_attribute(self.study, self.user, described))


class GoldSerializer(serializers.Serializer[Any]):
    gold = serializers.DictField(child=serializers.CharField(), help_text="The true value by instance id.")


class Gold(AttributeView):
    serializer_class = GoldSerializer
    reads = Role.MANAGER

    def get(self, request: Request, slug: str, name: str) -> Response:
        return self.shown({"gold": review.gold_of(self.attribute)})

    def put(self, request: Request, slug: str, name: str) -> Response:
        labelling.set_gold(self.attribute, self.user, self.valid()["gold"])
        return self.get(request, slug, name)
