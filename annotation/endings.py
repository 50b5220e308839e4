"""What a participant takes back to their recruiter: a code, an address to return to, or both."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from annotation import batches, blocks
from annotation.models import Link, Rater

_PROLIFIC_RETURN = "https://app.prolific.com/submissions/complete?cc="
# For each activity, whether a rater would get work now. Labelling adds its own.
work_checks: dict[str, Callable[[Rater], bool]] = {Link.Activity.RANK: batches.has_work}
# And whether a rater has a cap, which is then their share.
cap_checks: dict[str, Callable[[Rater], bool]] = {
    Link.Activity.RANK: lambda rater: blocks.batch_cap(rater) is not None
}


@dataclass(frozen=True)
class Ending:
    code: str = ""
    url: str = ""
    # They stopped before doing their share. The code waits until they come back and do it.
    unfinished: bool = False


def after_work(rater: Rater) -> Ending:
    """Completion needs stored answers: all of the cap if there is one, or as many as there was work for."""
    link = rater.link
    if link is None or not (link.completion_code or link.credit_url):
        return Ending()
    answered = rater.active_at is not None
    capped = cap_checks[rater.activity](rater)
    if (capped or not answered) and work_checks[rater.activity](rater):
        return Ending(unfinished=True)
    if answered:
        return _ending(link, link.completion_code, rater.outside_id)
    return no_work(link, rater.outside_id)


def no_work(link: Link, outside_id: str) -> Ending:
    """They came in good faith and found nothing to do, so SONA credits them and Prolific has a code."""
    return _ending(link, link.no_work_code or link.screen_out_code, outside_id)


def screened_out(link: Link) -> Ending:
    return _ending(link, link.screen_out_code, "")


def _ending(link: Link, code: str, credited: str) -> Ending:
    if link.kind == Link.Kind.PROLIFIC:
        return Ending(code, _PROLIFIC_RETURN + code)
    if link.kind == Link.Kind.SONA and credited:
        address = urlsplit(link.credit_url)
        query = dict(parse_qsl(address.query)) | {"survey_code": credited}
        return Ending(code, address._replace(query=urlencode(query)).geturl())
    return Ending(code)
