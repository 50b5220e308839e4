from django.urls import include, path
from django.views.generic import TemplateView

from frontend.api import accounts, groups, instances, raters, records, recruiting, studies, team, watching

app_name = "api"

study_routes = [
    path("", studies.StudyDetail.as_view(), name="study"),
    path("status/", studies.Status.as_view(), name="status"),
    path("estimate/", studies.Estimate.as_view(), name="estimate"),
    path("study-file/", studies.StudyFile.as_view(), name="study-file"),
    path("groups/", groups.GroupList.as_view(), name="groups"),
    path("groups/<int:pk>/", groups.GroupDetail.as_view(), name="group"),
    path("questions/", groups.Questions.as_view(), name="questions"),
    path("instances/", instances.InstanceList.as_view(), name="instances"),
    path("instances/<slug:key>/", instances.InstanceDetail.as_view(), name="instance"),
    path("uploads/", instances.UploadList.as_view(), name="uploads"),
    path("uploads/<int:pk>/", instances.UploadDetail.as_view(), name="upload"),
    path("uploads/<int:pk>/files/", instances.UploadFile.as_view(), name="upload-file"),
    path("uploads/<int:pk>/import/", instances.UploadImport.as_view(), name="upload-import"),
    path("links/", recruiting.LinkList.as_view(), name="links"),
    path("links/invitations/", recruiting.Invitations.as_view(), name="invitations"),
    path("links/<slug:code>/", recruiting.LinkDetail.as_view(), name="link"),
    path("links/<slug:code>/qr/", recruiting.QrCode.as_view(), name="qr-code"),
    path("raters/", raters.RaterList.as_view(), name="raters"),
    path("raters/<slug:pseudonym>/", raters.RaterDetail.as_view(), name="rater"),
    path("raters/<slug:pseudonym>/exclusion/", raters.Exclusion.as_view(), name="exclusion"),
    path("progress/", watching.Progress.as_view(), name="progress"),
    path("scores/", watching.Scores.as_view(), name="scores"),
    path("jobs/", records.JobList.as_view(), name="jobs"),
    path("jobs/workers/", records.Workers.as_view(), name="workers"),
    path("jobs/<int:pk>/retry/", records.Retry.as_view(), name="retry"),
    path("team/", team.MemberList.as_view(), name="team"),
    path("team/<int:pk>/", team.MemberDetail.as_view(), name="member"),
    path("team/invitations/", team.InvitationList.as_view(), name="team-invitations"),
    path("team/invitations/<int:pk>/", team.InvitationDetail.as_view(), name="team-invitation"),
    path("log/", records.StudyLog.as_view(), name="log"),
]

urlpatterns = [
    path("", TemplateView.as_view(template_name="console/api.html"), name="browse"),
    path("studies/", studies.StudyList.as_view(), name="studies"),
    path("studies/<slug:slug>/", include(study_routes)),
    path("tokens/", accounts.TokenList.as_view(), name="tokens"),
    path("tokens/<int:pk>/", accounts.TokenDetail.as_view(), name="token"),
    path("accounts/", accounts.AccountList.as_view(), name="accounts"),
    path("accounts/invitations/", accounts.AccountInvitations.as_view(), name="account-invitations"),
    path("accounts/log/", records.SiteLog.as_view(), name="site-log"),
    path("accounts/<int:pk>/", accounts.AccountDetail.as_view(), name="account"),
    path("accounts/<int:pk>/reset/", accounts.Reset.as_view(), name="reset"),
]
