"""Keeps tokens and recruitment ids out of the logs."""

import logging
import re

# PostgreSQL repeats the offending values in its errors.
DATABASE_DETAIL = re.compile(r"^DETAIL:.*$", re.MULTILINE)


class DiscreetFormatter(logging.Formatter):
    """Names a failed request by its route, `/resume/<token>/`, and never by its path."""

    def format(self, record: logging.LogRecord) -> str:
        text = DATABASE_DETAIL.sub("DETAIL: (withheld)", super().format(record))
        request = getattr(record, "request", None)
        path = getattr(request, "path", "/")
        if path == "/":
            return text
        match = getattr(request, "resolver_match", None)
        return text.replace(path, f"/{match.route}" if match else "(an unrouted path)")
