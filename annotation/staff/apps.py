from django.apps import AppConfig


class StaffConfig(AppConfig):
    name = "annotation.staff"
    label = "staff"
