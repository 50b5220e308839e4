import logging

import pytest
from django.db import IntegrityError
from django.test import Client
from django.urls import path

from likewise.logs import DiscreetFormatter


def failing_view(request, token):
    raise IntegrityError(f"duplicate key\nDETAIL:  Key (outside_id)=({request.GET['PID']}) already exists.")


urlpatterns = [path("resume/<token>/", failing_view)]


@pytest.mark.urls(__name__)
def test_a_failed_request_is_logged_without_its_token_or_recruitment_id(db, caplog):
    assert any(isinstance(handler.formatter, DiscreetFormatter) for handler in logging.getLogger().handlers)
    caplog.handler.setFormatter(DiscreetFormatter())
    Client(raise_request_exception=False).get("/resume/secret-token/?PID=secret-id")
    assert "Internal Server Error: /resume/<token>/" in caplog.text
    assert "duplicate key" in caplog.text
    assert "secret" not in caplog.text
