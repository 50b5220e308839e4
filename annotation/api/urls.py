from django.urls import path, re_path

from annotation.api import media, views

urlpatterns = [
    path("api/v1/batches/<int:batch_id>/ranking/", views.SubmitRanking.as_view(), name="rater-ranking"),
    path("api/v1/batches/<int:batch_id>/following/", views.FollowingBatch.as_view(), name="rater-following"),
    path("api/v1/batches/", views.NextBatch.as_view(), name="rater-batches"),
    path("api/v1/join/<slug:code>/", views.Join.as_view(), name="rater-join"),
    path("api/v1/checks/<int:number>/", views.AnswerCheck.as_view(), name="rater-check"),
    path("api/v1/finish/", views.Finish.as_view(), name="rater-finish"),
    path("api/v1/withdraw/", views.Withdraw.as_view(), name="rater-withdraw"),
    re_path(r"^media/(?P<key>[a-z0-9]+)/(?P<shown>[a-z]+)$", media.serve, name="media"),
]
