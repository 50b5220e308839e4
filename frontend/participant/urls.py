from django.urls import path

from frontend.participant import arriving, leaving, working

app_name = "participant"
urlpatterns = [
    path("join/<slug:code>/", arriving.join, name="join"),
    path("join/<slug:code>/instructions/", working.instructions, name="instructions"),
    path("join/<slug:code>/work/", working.work, name="work"),
    path("join/<slug:code>/finish/", leaving.finish, name="finish"),
    path("join/<slug:code>/thanks/", leaving.thanks, name="thanks"),
    path("join/<slug:code>/withdraw/", leaving.withdraw, name="withdraw"),
    path("resume/<slug:token>/", arriving.private, name="private"),
]
