"""The console's forms, sent as a browser sends them."""

from html.parser import HTMLParser

import pytest

from annotation.labelling import review, schema
from annotation.models import Link, Rater, Study
from tests.annotators import make_job, vote
from tests.factories import make_rater, make_study, rank
from tests.staff import logged, make_staff, pages_of, signed_in

pytestmark = pytest.mark.django_db


class Filled(HTMLParser):
    """The values that a page's fields hold."""

    def __init__(self, html):
        super().__init__()
        self.values, self.name, self.in_text = {}, None, False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag in ("input", "select", "textarea"):
            self.name = None if "disabled" in given or given.get("type") == "file" else given.get("name")
        self.in_text = tag == "textarea"
        if tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.add(given.get("value", "on" if "checked" in given else ""))
        if tag == "option" and "selected" in given:
            self.add(given["value"])

    def handle_data(self, data):
        if self.in_text:
            self.add(data.removeprefix("\n").replace("\n", "\r\n"))
        self.in_text = False

    def add(self, value):
        if self.name:
            self.values.setdefault(self.name, []).append(value)


@pytest.fixture
def study():
    return make_study(4, consent="First line\nSecond line", tasks=["F"], tau=0.25)


@pytest.fixture
def client(study):
    return signed_in(make_staff(study, is_staff=True))


@pytest.fixture
def submit(client, study):
    def send(path, **changes):
        address = pages_of(study) + path
        return client.post(address, Filled(client.get(address).text).values | changes, follow=True)

    return send


def test_a_new_study_takes_a_free_short_name_from_its_title(client):
    details = {"title": "Kind faces", "groups": "east，west", "adults_with_rights": "on"}
    places = [client.post("/console/new/", details | change).url for change in ({}, {}, {"title": "面孔"})]
    assert [place.split("/")[3] for place in places] == ["kind-faces", "kind-faces-2", "study"]
    assert [group.name for group in Study.objects.get(slug="study").groups.all()] == ["east", "west"]
    assert "already has a group" in client.post("/console/new/", details | {"groups": "a, A"}).text
    assert "required" in client.post("/console/new/", {"title": "Unattested"}).text
    assert Study.objects.count() == 4


def test_saving_untouched_settings_changes_nothing(submit, study):
    assert "are saved" in submit("settings/").text
    assert logged(study) == []


def test_locked_settings_say_why_and_stay_while_others_change(submit, study):
    rank(make_rater(study))
    assert "Locked: it would change the meaning" in submit("settings/", question="New?", title="New").text
    refused = submit("settings/", tasks=["V"], debrief="Typed with care")
    assert "Close that task instead" in refused.text and "Typed with care" in refused.text
    study.refresh_from_db()
    assert (study.question, study.title, study.level_loudness, study.debrief) == ("", "New", True, "")


def test_a_form_that_was_open_for_long_keeps_a_colleagues_change(client, submit, study):
    address = f"{pages_of(study)}settings/"
    open_for_long = Filled(client.get(address).text).values
    submit("settings/", consent="As approved", level_loudness=[], tasks=[])
    client.post(address, open_for_long | {"title": "Mine"})
    study.refresh_from_db()
    assert (study.title, study.consent, study.level_loudness, study.tasks) == (
        "Mine",
        "As approved",
        False,
        [],
    )


def test_previewing_stores_nothing(client, study):
    for step in ("consent", "instructions", "F", "thanks"):
        assert client.get(f"{pages_of(study)}preview/?step={step}").status_code == 200
    assert not Rater.objects.exists() and not study.pools.get().batches.exists()


def test_groups_and_questions_are_added_changed_and_removed(submit, study):
    submit("groups/new/", name="west", max_raters="3")
    west = f"groups/{study.groups.get(name='west', max_raters=3).pk}/"
    assert "already has a group" in submit(west, name="ALL").text
    submit(west, do="remove")
    assert "at least one group" in submit(f"groups/{study.groups.get().pk}/", do="remove").text
    age = {"text": "Age?", "name": "age", "options": "young\r\n\r\nold\r\n"}
    submit("groups/new-question/", **age)
    assert "Another question" in submit("groups/new-question/", **age).text
    submit("groups/questions/age/", required="on")
    assert list(study.questions.values_list("options", "required")) == [(["young", "old"], True)]
    submit("groups/questions/age/", do="remove")
    assert not study.questions.exists()


def test_links_are_made_changed_and_revoked(submit, study):
    refused = submit("recruit/new/?kind=prolific", completion_code="SAME", screen_out_code="SAME")
    assert "must differ" in refused.text and "completion_code:" not in refused.text
    assert (
        "%PROLIFIC_PID%"
        in submit("recruit/new/?kind=prolific", completion_code="A", screen_out_code="B").text
    )
    link = study.links.get(kind="prolific")
    submit(f"recruit/{link.code}/", no_work_code="C")
    submit(f"recruit/{link.code}/", do="revoke")
    assert Link.objects.filter(completion_code="A", no_work_code="C", revoked=True).exists()
    assert "3 invitations are ready" in submit("recruit/new/?kind=invitation", count="3").text


def test_editing_an_attribute_keeps_its_drawings_and_sets_gold(submit, study):
    submit("attributes/")
    before = schema.describe(schema.get_attribute(study, "smile"))
    submit("attributes/smile/edit/", annotators="7", gold="0 = broad\r\n1=none")
    smile = schema.get_attribute(study, "smile")
    assert schema.describe(smile) == before | {"annotators": 7}
    assert review.gold_of(smile) == {"0": "broad", "1": "none"}
    assert "is not a value" in submit("attributes/smile/edit/", annotators="9", gold="0 = wide").text
    assert schema.get_attribute(study, "smile").annotators == 7


def test_an_attribute_and_a_job_with_labels_can_still_be_saved(submit, study):
    job = make_job(study=study, instances=["0"])
    vote(job, "sad")
    assert "is saved" in submit("attributes/mood/edit/", extra_annotators="4").text
    submit(f"labelling/jobs/{job.pk}/", status="paused")
    job.refresh_from_db()
    assert (job.status, job.size, schema.get_attribute(study, "mood").extra_annotators) == ("paused", 1, 4)


@pytest.mark.parametrize("change", [{}, {"status": "draft"}, {"status": "paused", "task": "F\0"}])
def test_a_bad_status_is_refused(client, study, change):
    assert client.post(f"{pages_of(study)}status/", change).status_code < 500
    assert logged(study) == []


def test_erasing_the_study_takes_its_short_name(client, study):
    address = f"{pages_of(study)}settings/erase/"
    assert "Nothing was erased" in client.post(address, {"confirmation": "yes"}, follow=True).text
    assert "is erased" in client.post(address, {"confirmation": study.slug}, follow=True).text
    assert not Study.objects.exists()
