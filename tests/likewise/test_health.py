from django.db import OperationalError, connection


def test_the_site_is_ready_without_workers_and_says_that_they_are_missing(db, client):
    response = client.get("/healthz")
    assert response.status_code == 200
    assert len(response.json()["outages"]) == 3


def test_the_site_is_not_ready_without_its_database(db, client):
    def gone(*query):
        raise OperationalError

    with connection.execute_wrapper(gone):
        assert client.get("/healthz").status_code == 503
