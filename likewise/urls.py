"""Every route of the site."""

from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from likewise.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("", include("annotation.api.urls")),
    path("", include("annotation.labelling.urls")),
    path("api/v1/", include("frontend.api.urls")),
    path("api/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("", include("frontend.participant.urls")),
    path("", include("frontend.console.urls")),
    path("", include("frontend.models.urls")),
    path("", include("frontend.results.urls")),
    path("", include("frontend.curation.urls")),
]

handler400 = "frontend.participant.errors.bad_request"
handler403 = "frontend.participant.errors.forbidden"
handler404 = "frontend.participant.errors.not_found"
handler500 = "frontend.participant.errors.server_error"
