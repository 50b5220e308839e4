from django.urls import path

from annotation.labelling import api

urlpatterns = [
    path("api/v1/asks/", api.NextAsks.as_view(), name="rater-asks"),
    path("api/v1/asks/<int:ask_id>/label/", api.SubmitLabel.as_view(), name="rater-label"),
    path("examples/<int:value_id>", api.example, name="label-example"),
]
