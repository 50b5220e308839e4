from importlib import import_module

from django.apps import AppConfig


class VideoConfig(AppConfig):
    name = "annotation.video"
    label = "video"

    def ready(self) -> None:
        import_module("annotation.video.erasing")
