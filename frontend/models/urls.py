from django.urls import path

from frontend.models import api, pages

app_name = "models"

_PAGES, _API = "console/studies/<slug:slug>/models/", "api/v1/studies/<slug:slug>/"

urlpatterns = [
    path(_PAGES, pages.versions, name="versions"),
    path(f"{_PAGES}predictions/", pages.predict, name="predict"),
    path(f"{_PAGES}predictions/<str:key>/", pages.prediction, name="prediction"),
    path(f"{_API}models/", api.Versions.as_view(), name="api-versions"),
    path(f"{_API}models/evaluation/", api.EvaluationView.as_view(), name="api-evaluation"),
    path(f"{_API}predictions/", api.Predictions.as_view(), name="api-predict"),
    path(f"{_API}predictions/<str:key>/", api.PredictionView.as_view(), name="api-prediction"),
]
