"""How a rater comes, leaves and comes back, whether to rank or to label."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from annotation import questions, rows, signals, tokens
from annotation.arrivals import Arrival, read_arrival
from annotation.coverage import batch_leases
from annotation.errors import Conflict, Missing, Refusal
from annotation.locking import locked, locked_rater
from annotation.models import Consent, Group, Link, Rater
from annotation.models.studies import Status
from annotation.wording import consent_text

# For each activity, the groups among which a link's raters choose. Labelling adds its own.
offered_groups: dict[str, Callable[[Link], list[Group]]] = {
    Link.Activity.RANK: lambda link: list(link.study.groups.all())
}


class NoWork(Conflict):
    """The study has ended or the group is full, through no fault of the person who came."""


@dataclass(frozen=True)
class Joined:
    """The token is the rater's only credential, and only its digest is stored."""

    rater: Rater
    token: str


def find_link(code: str) -> Link:
    link = Link.objects.select_related("study", "group").filter(code=code.lower(), revoked=False).first()
    if link is None:
        raise Missing(_("This link is not valid. Ask the researchers for a new one."))
    return link


def check_door(link: Link, arrival: Arrival) -> None:
    """Raise if this person cannot join, so that they learn it before reading the consent text."""
    if link.study.status == Status.CLOSED:
        raise NoWork(_("This study has ended."))
    if link.study.status != Status.OPEN:
        raise Conflict(_("This study is not open at the moment."))
    if link.used_at is not None or _earlier(link, arrival) is not None:
        raise Conflict(
            _("You have already joined this study. To go on, use the same browser or your private link.")
        )
    if link.group is not None:
        _check_room(link, link.group)


def join(
    link: Link,
    *,
    consent: bool,
    adult: bool,
    group: str | None,
    answers: Mapping[str, str] | None = None,
    query: Mapping[str, Any] | None = None,
    simulated: bool = False,
) -> Joined:
    """`answers` are to the study's own questions, and `query` is what a recruiter added to the link."""
    study = link.study
    if not consent:
        raise Refusal(_("You can take part only if you consent."))
    if not adult:
        raise Refusal(_("You can take part only if you are an adult."))
    arrival = read_arrival(link, query or {})
    token = tokens.new_token()
    with locked(study):
        study.refresh_from_db()
        link.refresh_from_db(fields=["used_at"])
        if simulated and not study.trial:
            raise Refusal(f"{study.slug!r} is a real study. Simulated raters can join only a trial study.")
        check_door(link, arrival)
        own_group = link.group or _declared_group(link, group)
        if own_group is not None:
            _check_room(link, own_group)
        rater = Rater.objects.create(
            study=study,
            group=own_group,
            link=link,
            activity=link.activity,
            source=Rater.Source.SIMULATED if simulated else Rater.Source.PARTICIPANT,
            outside_id=arrival.outside_id,
            outside_session=arrival.session,
            answers={} if simulated else questions.checked_answers(study, answers or {}),
            token_digest=tokens.digest(token),
            consent=Consent.objects.get_or_create(study=study, text=consent_text(study))[0],
            turn=study.raters.filter(group=own_group, activity=link.activity).count(),
        )
        if link.kind == Link.Kind.INVITATION:
            link.used_at = rater.joined_at
            link.save(update_fields=["used_at"])
    return Joined(rater, token)


def rejoin(link: Link, arrival: Arrival) -> Joined | None:
    """A new token, in place of the old, for somebody whom their recruiter sends to another browser."""
    rater = _earlier(link, arrival)
    if (
        rater is None
        or not arrival.session
        or not constant_time_compare(rater.outside_session, arrival.session)
    ):
        return None
    token = tokens.new_token()
    rater.token_digest = tokens.digest(token)
    rater.save(update_fields=["token_digest"])
    return Joined(rater, token)


def _earlier(link: Link, arrival: Arrival) -> Rater | None:
    if not arrival.outside_id:
        return None
    raters = link.study.raters.filter(source=Rater.Source.PARTICIPANT, activity=link.activity)
    return raters.filter(outside_id=arrival.outside_id).first()


def _declared_group(link: Link, name: str | None) -> Group | None:
    groups = {group.name.casefold(): group for group in offered_groups[link.activity](link)}
    if not name and len(groups) == 1:
        return next(iter(groups.values()))
    if not groups:
        return None
    if name is None or name.strip().casefold() not in groups:
        names = ", ".join(group.name for group in groups.values())
        raise Refusal(_("Choose your group from these: %(groups)s.") % {"groups": names})
    return groups[name.strip().casefold()]


def _check_room(link: Link, group: Group) -> None:
    if group.max_raters is None or link.activity != Link.Activity.RANK:
        return
    # Somebody who left without answering gives their place back.
    recent = timezone.now() - timedelta(minutes=group.study.lease_minutes)
    present = Q(finished_at=None) & (Q(joined_at__gt=recent) | Q(batches__expires_at__gt=timezone.now()))
    raters = group.raters.filter(activity=Link.Activity.RANK, excluded=False)
    if raters.filter(Q(batches_done__gt=0) | present).distinct().count() >= group.max_raters:
        raise NoWork(_("Enough people from your group have already taken part."))


def rater_for(token: str) -> Rater | None:
    found = rows.select(Rater, "t.token_digest = %s", [tokens.digest(token)], ("study", "group"))
    return found[0] if found else None


def finish(rater: Rater) -> None:
    """The rater stops, for now or for good. What they hold returns to the pool at once."""
    with locked_rater(rater):
        rater.finished_at = rater.finished_at or timezone.now()
        rater.save(update_fields=["finished_at"])
        batch_leases.release(rater.batches.all())
        signals.rater_finished.send(Rater, rater=rater)


def resume(rater: Rater) -> None:
    with locked_rater(rater):
        rater.finished_at = None
        rater.save(update_fields=["finished_at"])
