from importlib import import_module

from django.apps import AppConfig


class LabellingConfig(AppConfig):
    name = "annotation.labelling"
    label = "labelling"

    def ready(self) -> None:
        import_module("annotation.labelling.receivers")
