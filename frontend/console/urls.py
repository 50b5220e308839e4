from django.urls import include, path
from django.views.generic import RedirectView

from frontend.console import account, entrance, scores, studies

app_name = "console"

study_routes = [
    path("", studies.overview, name="study"),
    path("scores/", scores.gallery, name="scores"),
]

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="console:studies"), name="home"),
    path("console/", studies.study_list, name="studies"),
    path("console/sign-in/", entrance.sign_in, name="sign-in"),
    path("console/sign-out/", entrance.sign_out, name="sign-out"),
    path("console/forgotten/", entrance.forgotten, name="forgotten"),
    path("console/welcome/<str:secret>/", entrance.welcome, name="welcome"),
    path("console/account/", account.account, name="account"),
    path("console/account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke-token"),
    path("console/studies/<slug:slug>/", include(study_routes)),
]
