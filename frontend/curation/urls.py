from django.urls import path

from frontend.curation import api, pages

app_name = "curation"
_PAGES, _API = "console/studies/<slug:slug>/videos/", "api/v1/studies/<slug:slug>/videos/"
_CANDIDATE = f"{_API}<int:video_id>/candidates/<int:candidate_id>/"

urlpatterns = [
    path(_PAGES, pages.videos, name="videos"),
    path(f"{_PAGES}<int:video_id>/", pages.curate, name="video"),
    path(f"{_PAGES}<int:video_id>/delete/", pages.delete, name="delete"),
    path(_API, api.Videos.as_view(), name="api-videos"),
    path(f"{_API}upload/", api.VideoUpload.as_view(), name="api-upload"),
    path(f"{_API}<int:video_id>/", api.OneVideo.as_view(), name="api-video"),
    path(f"{_API}<int:video_id>/candidates/", api.Candidates.as_view(), name="api-candidates"),
    path(f"{_CANDIDATE}file/", api.CandidateFile.as_view(), name="api-file"),
    path(f"{_CANDIDATE}preview/", api.CandidateFile.as_view(field="preview"), name="api-preview"),
    path(f"{_API}<int:video_id>/picks/", api.Picks.as_view(), name="api-picks"),
]
