"""What all the console's forms and lists share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.paginator import Page, Paginator
from django.forms import BaseForm, CharField, Textarea
from django.http import HttpRequest

from annotation.errors import Refusal


class Lines(CharField):
    """A list of texts, typed one on each line."""

    widget = Textarea({"rows": 5})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def posted(request: HttpRequest, button: str = "") -> Any:
    """The data to bind a form to, or None. Where a page has several forms, `button` names the one."""
    sent = request.method == "POST" and (not button or request.POST.get("do") == button)
    return request.POST if sent else None


@contextmanager
def refusals_in(form: BaseForm) -> Iterator[None]:
    """Show a refusal in the form, which keeps what was typed. A problem stands at the field that it names."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, refusal.message)
        for problem in refusal.problems:
            field, _, text = problem.partition(": ")
            form.add_error(*((field, text) if field in form.fields else (None, problem)))


def paginated(request: HttpRequest, rows: Any, size: int = 50) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def searched(request: HttpRequest) -> str:
    """The words in a list's search box. PostgreSQL refuses the null character."""
    return request.GET.get("search", "").replace("\0", "").strip()[:200]
