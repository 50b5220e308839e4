"""Tags and filters for the console's templates."""

from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from annotation.staff.models import Role
from frontend.console import navigation
from frontend.console.access import StudyRequest

register = template.Library()
TONES = {
    **dict.fromkeys(("open", "done", "ready"), "success"),
    "paused": "warning",
    "failed": "error",
    "running": "",
}


@register.simple_tag
def study_sections(request: StudyRequest) -> list[navigation.Entry]:
    return navigation.entries(request.study.slug, request.role, request.path)


@register.filter
def covers(role: Role, needed: str) -> bool:
    return role.covers(Role(needed))


@register.filter
def badge(state: str) -> str:
    return format_html('<span class="badge {}">{}</span>', TONES.get(state, "neutral"), state.capitalize())


@register.filter
def percent(share: float | None) -> str:
    """Rounded down, so that 100% means all."""
    return "–" if share is None else f"{int(share * 100 + 1e-9)}%"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    for limit, unit, size in ((120, "s", 1), (7200, "min", 60), (72 * 3600, "h", 3600)):
        if seconds < limit:
            return f"{seconds / size:.0f}\u00a0{unit}"
    return f"{seconds / 86400:,.0f}\u00a0days"


@register.filter
def ago(moment: datetime | None) -> str:
    """Relative, since the server does not know the reader's time zone."""
    if moment is None:
        return "–"
    recent = timezone.now() - moment < timedelta(minutes=1)
    return format_html(
        '<time datetime="{}" title="{}">{}</time>',
        moment.isoformat(timespec="seconds"),
        f"{moment:%Y-%m-%d %H:%M} UTC",
        "just now" if recent else f"{timesince(moment, depth=1)} ago",
    )
