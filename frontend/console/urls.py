from django.urls import include, path
from django.views.generic import RedirectView

from frontend.console import (
    account,
    entrance,
    groups,
    instances,
    raters,
    records,
    recruiting,
    scores,
    settings,
    studies,
    team,
)

app_name = "console"

study_routes = [
    path("", studies.overview, name="study"),
    path("status/", settings.set_status, name="status"),
    path("preview/", settings.preview, name="preview"),
    path("study.toml", settings.study_file, name="study-file"),
    path("settings/", settings.edit, name="settings"),
    path("settings/erase/", settings.erase, name="erase-study"),
    path("instances/", instances.listing, name="instances"),
    path("instances/uploads/<int:pk>/", instances.mend_upload, name="upload"),
    path("instances/<slug:key>/erase/", instances.erase, name="erase-instance"),
    path("groups/", groups.listing, name="groups"),
    path("groups/new/", groups.edit_group, name="new-group"),
    path("groups/<int:pk>/", groups.edit_group, name="group"),
    path("groups/new-question/", groups.edit_question, name="new-question"),
    path("groups/questions/<slug:name>/", groups.edit_question, name="question"),
    path("recruit/", recruiting.listing, name="recruit"),
    path("recruit/new/", recruiting.new, name="new-link"),
    path("recruit/invitations.csv", recruiting.invitations_file, name="invitations-file"),
    path("recruit/<slug:code>/", recruiting.detail, name="link"),
    path("recruit/<slug:code>/qr.png", recruiting.qr_code, name="qr-code"),
    path("raters/", raters.listing, name="raters"),
    path("raters/<slug:pseudonym>/", raters.detail, name="rater"),
    path("scores/", scores.gallery, name="scores"),
    path("work/", records.jobs, name="jobs"),
    path("work/<int:pk>/retry/", records.retry, name="retry"),
    path("team/", team.team, name="team"),
    path("team/<int:pk>/", team.member, name="member"),
    path("log/", records.study_log, name="log"),
]

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="console:studies"), name="home"),
    path("console/", studies.study_list, name="studies"),
    path("console/new/", settings.new, name="new"),
    path("console/sign-in/", entrance.sign_in, name="sign-in"),
    path("console/sign-out/", entrance.sign_out, name="sign-out"),
    path("console/forgotten/", entrance.forgotten, name="forgotten"),
    path("console/welcome/<str:secret>/", entrance.welcome, name="welcome"),
    path("console/account/", account.account, name="account"),
    path("console/account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke-token"),
    path("console/people/", team.people, name="people"),
    path("console/people/<int:pk>/", team.person, name="person"),
    path("console/people/log/", records.site_log, name="site-log"),
    path("console/studies/<slug:slug>/", include(study_routes)),
]
