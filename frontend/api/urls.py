from django.urls import include, path

from frontend.api import studies, watching

app_name = "api"

study_routes = [
    path("", studies.StudyDetail.as_view(), name="study"),
    path("progress/", watching.Progress.as_view(), name="progress"),
    path("scores/", watching.Scores.as_view(), name="scores"),
]

urlpatterns = [
    path("studies/", studies.StudyList.as_view(), name="studies"),
    path("studies/<slug:slug>/", include(study_routes)),
]
