import pytest
from django.contrib.auth.models import User
from rest_framework.test import APIClient

from annotation import studies
from annotation.models import Ranking, Rater
from tests.factories import make_rater, make_study

pytestmark = pytest.mark.django_db
AGREED = {"consent": True, "adult": True}


def join(study, **body):
    return APIClient().post(f"/api/v1/join/{studies.join_link(study).code}/", body)


def client_of(rater):
    return APIClient(headers={"Authorization": f"Bearer {rater.token}"})


def start(study):
    client = client_of(make_rater(study))
    batch = client.post("/api/v1/batches/").json()["batch"]
    return client, batch, [item["key"] for item in batch["items"]]


def send(client, batch, order, **more):
    return client.put(f"/api/v1/batches/{batch['id']}/ranking/", {"order": order, **more})


def test_joining_keeps_the_wording_and_not_the_token():
    study = make_study(groups=("east", "west"), consent="First wording")
    token = join(study, **AGREED, group="West").json()["token"]
    studies.update_study(study, consent="Second wording")
    assert join(study, **AGREED, group="east").status_code == 201
    assert list(Rater.objects.order_by("id").values_list("group__name", "consent__text")) == [
        ("west", "First wording"),
        ("east", "Second wording"),
    ]
    assert token not in str(list(Rater.objects.values()))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"consent": False, "adult": True, "group": "east"}, "consent"),
        ({"consent": True, "adult": False, "group": "east"}, "adult"),
        ({"consent": True, "group": "east"}, "adult"),
        (AGREED, "east, west"),
        ({**AGREED, "group": "north"}, "east, west"),
    ],
)
def test_joining_is_refused_with_the_cause(body, cause):
    response = join(make_study(groups=("east", "west")), **body)
    assert response.status_code == 400
    assert cause in response.text
    assert not Rater.objects.exists()


def test_nobody_joins_a_paused_study_or_by_an_unknown_link():
    study = make_study()
    studies.set_status(study, "paused")
    assert join(study, **AGREED).status_code == 409
    assert APIClient().post("/api/v1/join/unknown/", AGREED).status_code == 404


def test_a_ranking_is_stored_with_positions_and_times_and_answers_with_the_next_batch():
    study = make_study()
    client, batch, keys = start(study)
    assert client.post("/api/v1/batches/").json()["batch"] == batch
    answer = send(client, batch, keys[::-1], times=list(range(100, 110))).json()
    assert answer["progress"] == {"done": 1, "total": 2}
    assert not {item["key"] for item in answer["batch"]["items"]} & set(keys)
    ranking = Ranking.objects.get()
    key_of = dict(study.instances.values_list("id", "key"))
    assert [key_of[card] for card in ranking.batch.cards] == keys
    assert (ranking.order, ranking.times) == (ranking.batch.cards[::-1], list(range(100, 110)))


def test_sending_again_is_harmless_and_a_different_order_is_a_conflict():
    client, batch, keys = start(make_study())
    first = send(client, batch, keys).json()
    assert send(client, batch, keys).json() == first
    assert send(client, batch, keys[::-1]).status_code == 409
    assert Ranking.objects.get().order == Ranking.objects.get().batch.cards


def test_an_order_that_is_not_exactly_the_batch_is_refused():
    client, batch, keys = start(make_study())
    for order in (
        keys[1:],
        [*keys[1:], keys[1]],
        [*keys, "other"],
        [*keys[1:], "other"],
        [],
        "x",
        [{}],
        None,
    ):
        assert send(client, batch, order).status_code == 400
    assert send(client, batch, keys, times=[1]).status_code == 400
    assert not Ranking.objects.exists()


def test_only_its_rater_can_answer_a_batch():
    study = make_study()
    _, batch, keys = start(study)
    assert send(client_of(make_rater(study)), batch, keys).status_code == 404
    assert send(APIClient(), batch, keys).status_code == 401
    assert send(APIClient(headers={"Authorization": "Bearer nobody"}), batch, keys).status_code == 401


def test_withdrawing_erases_the_answers_and_the_token():
    client, batch, keys = start(make_study())
    send(client, batch, keys)
    assert client.post("/api/v1/withdraw/").status_code == 204
    assert not Ranking.objects.exists()
    assert client.post("/api/v1/batches/").status_code == 401


def test_media_goes_only_to_staff_and_to_raters_who_were_handed_it():
    study = make_study(modalities=("face", "voice"))
    rater = make_rater(study)
    client = client_of(rater)
    items = client.post("/api/v1/batches/").json()["batch"]["items"]
    url = items[0]["face"]
    response = client.get(url)
    assert response.getvalue() == b"a stand-in face"
    assert "private" in response["Cache-Control"]

    assert APIClient().get(url).status_code == 404

    unseen = study.instances.exclude(key__in=[item["key"] for item in items]).first()
    assert client.get(f"/media/{unseen.key}/face").status_code == 404
    assert client.get(url.replace("/face", "/voice")).status_code == 404
    assert client_of(make_rater(study)).get(url).status_code == 404

    staff = APIClient()
    staff.force_login(User.objects.create_user("outsider"))
    assert staff.get(url).status_code == 404
    staff.force_login(User.objects.create_superuser("administrator"))
    assert staff.get(url).getvalue() == b"a stand-in face"


def test_media_answers_range_requests():
    client, batch, _ = start(make_study(modalities=("voice",)))
    response = client.get(batch["items"][0]["voice"], headers={"Range": "bytes=2-6"})
    assert (response.status_code, response["Content-Range"]) == (206, "bytes 2-6/16")
    assert (response.getvalue(), response["Content-Type"]) == (b"stand", "audio/mpeg")
