"""Recruiting, raters, teams and accounts."""

from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest
from django.test import Client

from annotation.jobs.models import Job
from annotation.models import Ranking, Rater
from annotation.uploads import receiving
from scoring.models import RaterQuality
from tests.annotators import make_job
from tests.factories import make_rater, make_study, rank
from tests.staff import PASSWORD, api_of, logged, make_staff, pages_of, signed_in, with_token

SONA = "https://uni.sona-systems.com/webstudy_credit.aspx?experiment_id=1&credit_token=t&survey_code=XXXX"


def join(link, query=""):
    details = {"consent": True, "adult": True}
    return Client().post(f"/api/v1/join/{link['code']}/{query}", details, "application/json").status_code


def test_a_link_fixes_the_group_shows_as_a_qr_code_and_is_revoked(api, at, study, settings):
    settings.SITE_URL = "https://lab.example.org"
    api.post(f"{at}groups/", {"name": "west"})
    link = api.post(f"{at}links/", {"group": "west"}).json()
    assert link["address"] == f"https://lab.example.org/join/{link['code']}/"
    picture = cv2.imdecode(np.frombuffer(api.get(f"{at}links/{link['code']}/qr/").content, np.uint8), 0)
    assert cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0] == link["address"]
    assert join(link) == 201 and Rater.objects.get().group.name == "west"
    api.delete(f"{at}links/{link['code']}/")
    assert join(link) >= 400
    assert api.get(f"{at}links/{link['code']}/").json()["joined"] == 1
    assert logged(study)[1:] == ["Made a link", "Revoked a link"]


def test_each_invitation_admits_one_and_the_list_downloads_as_text(api, at, study, owner):
    first, _ = api.post(f"{at}links/invitations/", {"count": 2, "name": "=SUM(1)"}).json()
    assert join(first) == 201 and join(first) >= 400
    rows = signed_in(owner).get(f"{pages_of(study)}recruit/invitations.csv").text.splitlines()[1:]
    assert [row.split(",")[1:] for row in rows] == [["'=SUM(1)", "", "used"], ["'=SUM(1)", "", "open"]]


def test_platform_links_need_their_codes_and_carry_their_placeholders(api, at):
    assert len(api.post(f"{at}links/", {"kind": "prolific"}).json()["problems"]) == 2
    codes = {"completion_code": "DONE", "screen_out_code": "OUT"}
    assert "{{%PROLIFIC_PID%}}" in api.post(f"{at}links/", {"kind": "prolific", **codes}).json()["address"]
    sona = api.post(f"{at}links/", {"kind": "sona", "credit_url": SONA}).json()
    assert "%SURVEY_CODE%" in sona["address"]
    assert api.patch(f"{at}links/{sona['code']}/", {"kind": "open"}).status_code == 400
    assert api.patch(f"{at}links/{sona['code']}/", {"name": "Spring"}).json()["name"] == "Spring"


def test_only_owners_see_or_find_a_recruitment_id(study, owner):
    rater = make_rater(study)
    Rater.objects.update(outside_id="5f3a9c")
    for user, allowed in ((owner, True), (make_staff(study, "manager"), False)):
        assert with_token(user).get(f"{api_of(study)}raters/?search=5f3a9c").json()["count"] == allowed
        assert (
            "5f3a9c" in signed_in(user).get(f"{pages_of(study)}raters/{rater.pseudonym}/").text
        ) == allowed


def test_excluding_keeps_the_answers_reopens_coverage_and_is_undone(api, at, study):
    rater = make_rater(study)
    rank(rater)
    for excluded, share in ((True, 0), (False, 0.5)):
        answer = api.put(f"{at}raters/{rater.pseudonym}/exclusion/", {"excluded": excluded, "reason": "Why"})
        assert answer.json()["excluded"] == excluded and Ranking.objects.count() == 1
        assert api.get(f"{at}progress/").json()["share"] == share
        assert api.get(f"{at}raters/?view=excluded").json()["count"] == excluded
    assert api.delete(f"{at}raters/{rater.pseudonym}/").status_code == 204
    assert not Ranking.objects.exists()
    assert logged(study) == ["Excluded a rater", "Included a rater again", "Erased a rater"]
    assert {entry.detail for entry in study.audit_entries.all()} == {rater.pseudonym}


def test_raters_are_sorted_by_a_measure_with_the_unmeasured_last(api, at, study):
    for position in (0.2, None, -0.9):
        unflagged = dict.fromkeys(RaterQuality.FLAGS, False)
        RaterQuality.objects.create(rater=make_rater(study), position=position, **unflagged)
    listed = api.get(f"{at}raters/?order=position").json()["results"]
    assert [each["position"] for each in listed] == [-0.9, 0.2, None]


def test_two_failed_checks_flag_a_rater_and_exclude_nobody(api, at, study):
    make_rater(study)
    for failures, flags in ((1, []), (2, [["Failed 2 attention checks"]])):
        Rater.objects.update(checks_failed=failures)
        assert [each["flags"] for each in api.get(f"{at}raters/?view=flagged").json()["results"]] == flags


def test_nothing_of_another_study_is_reached_through_ones_own(api, at, study, owner):
    other = make_study(2, groups=["theirs"])
    job, theirs = make_job(study=other), make_staff(other)
    rater, key, code = make_rater(other).pseudonym, other.instances.first().key, other.links.first().code
    group, member, upload = other.groups.get().pk, theirs.memberships.get().pk, receiving.begin(other).pk
    item, work = other.attributes.get().items.first().pk, Job.objects.create(study=other, kind="export").pk
    shared = [f"raters/{rater}/", f"groups/{group}/", f"team/{member}/", f"labelling/jobs/{job.pk}/"]
    for path in (*shared, f"instances/{key}/", f"links/{code}/", f"uploads/{upload}/", "attributes/mood/"):
        assert api.delete(at + path).status_code == 404, path
    assert api.put(f"{at}labelling/items/{item}/", {"value": "sad"}).status_code == 404
    assert api.post(f"{at}jobs/{work}/retry/").status_code == 404
    assert api.post(f"{at}links/", {"group": "theirs"}).status_code == 400
    own = [
        f"instances/{key}/erase/",
        f"recruit/{code}/",
        f"instances/uploads/{upload}/",
        f"work/{work}/retry/",
    ]
    for path in (*shared, *own, f"labelling/review/{item}/", "attributes/mood/edit/"):
        assert signed_in(owner).post(pages_of(study) + path, {"do": "remove"}).status_code == 404, path


def invite(api, at, role):
    return urlsplit(api.post(f"{at}team/invitations/", {"role": role}).json()["address"]).path


def test_an_invitation_gives_its_role_once_and_the_role_can_change(api, at, study):
    path, colleague = invite(api, at, "researcher"), Client()
    assert colleague.post(path, {"email": "new@example.org", "password": PASSWORD}).url == pages_of(study)
    assert Client().get(path).status_code == 404
    assert colleague.get(f"{pages_of(study)}settings/").status_code == 403
    assert colleague.get("/console/new/").status_code == 403
    member = f"{at}team/{api.get(f'{at}team/').json()['results'][1]['id']}/"
    api.put(member, {"role": "manager"})
    assert colleague.get(f"{pages_of(study)}settings/").status_code == 200
    api.delete(member)
    assert colleague.get(pages_of(study)).status_code == 404
    assert logged(study) == [
        "Invited a colleague",
        "Joined the team",
        "Changed a role",
        "Removed from the team",
    ]


def test_the_only_owner_stays_and_one_who_leaves_loses_their_invitations(api, at, study, owner):
    own, path = f"{at}team/{owner.memberships.get().pk}/", invite(api, at, "owner")
    assert api.delete(own).status_code == api.put(own, {"role": "manager"}).status_code == 400
    make_staff(study)
    assert api.put(own, {"role": "manager"}).status_code == 200
    assert signed_in(owner).post(path).status_code == 404


def test_an_invitation_never_lowers_a_role_and_can_be_withdrawn(api, at, owner):
    signed_in(owner).post(invite(api, at, "researcher"))
    assert owner.memberships.get().role == "owner"
    path = invite(api, at, "manager")
    api.delete(f"{at}team/invitations/{api.get(f'{at}team/invitations/').json()['results'][0]['id']}/")
    assert Client().get(path).status_code == 404


def test_a_disabled_account_loses_its_session_tokens_and_invitations(api, at, owner):
    administrator, session, path = make_staff(is_superuser=True), signed_in(owner), invite(api, at, "owner")
    site = with_token(administrator)
    assert site.put(f"/api/v1/accounts/{administrator.pk}/", {"standing": "member"}).status_code == 400
    assert (
        site.put(f"/api/v1/accounts/{owner.pk}/", {"standing": "disabled"}).json()["standing"] == "disabled"
    )
    assert [api.get(at).status_code, session.get("/console/").status_code] == [401, 302]
    assert Client().get(path).status_code == 404


@pytest.mark.django_db
def test_a_session_needs_the_csrf_token_to_change_anything(at, owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    assert client.get(at).status_code == 200
    assert client.patch(at, {"title": "x"}, "application/json").status_code == 403


def test_administrators_invite_to_an_account_and_make_reset_links(owner):
    administrator, invitations = make_staff(is_superuser=True), "/api/v1/accounts/invitations/"
    site = with_token(administrator)
    withdrawn, kept = (urlsplit(site.post(invitations, {}).json()["address"]).path for _ in range(2))
    site.delete(f"{invitations}{site.get(invitations).json()['results'][0]['id']}/")
    assert [Client().get(path).status_code for path in (withdrawn, kept)] == [404, 200]
    by_api = site.post(f"/api/v1/accounts/{owner.pk}/reset/").json()["address"]
    by_page = signed_in(administrator).post(f"/console/people/{owner.pk}/", {"do": "reset"}).context["reset"]
    for address in (by_api, by_page):
        assert f"For {owner.username}" in Client().get(urlsplit(address).path).text
