"""What all the console's forms and lists share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest

from annotation.errors import Refusal


def posted(request: HttpRequest, button: str = "") -> Any:
    """The data to bind a form to, or None. Where a page has several forms, `button` names the one."""
    sent = request.method == "POST" and (not button or request.POST.get("do") == button)
    return request.POST if sent else None


@contextmanager
def refusals_in(form: BaseForm) -> Iterator[None]:
    """Show a refusal above the form, which keeps what was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, refusal.message)
        for problem in refusal.problems:
            form.add_error(None, problem)


def paginated(request: HttpRequest, rows: Any, size: int = 50) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))
