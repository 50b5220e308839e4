"""Who a recruitment platform says has come."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from annotation.errors import Refusal
from annotation.models import Link

# What each platform is told to add to the link; it fills in the placeholders.
QUERIES = {
    Link.Kind.PROLIFIC.value: (
        "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    ),
    Link.Kind.SONA.value: "?survey_code=%SURVEY_CODE%",
}
_ID_PARAMETERS = {Link.Kind.PROLIFIC.value: "PROLIFIC_PID", Link.Kind.SONA.value: "survey_code"}


@dataclass(frozen=True)
class Arrival:
    outside_id: str = ""
    session: str = ""


def read_arrival(link: Link, query: Mapping[str, Any]) -> Arrival:
    if link.kind not in _ID_PARAMETERS:
        return Arrival()
    outside_id = _identifier(query.get(_ID_PARAMETERS[link.kind], ""))
    if not outside_id:
        raise Refusal(
            _("Please open this study from %(platform)s, so that your taking part can be credited.")
            % {"platform": link.get_kind_display()}
        )
    return Arrival(outside_id, _identifier(query.get("SESSION_ID", "")))


def _identifier(text: str) -> str:
    """Empty for a placeholder that was never filled in."""
    return text.strip() if re.fullmatch(r"\s*[A-Za-z0-9][\w-]{0,99}\s*", text, re.ASCII) else ""
