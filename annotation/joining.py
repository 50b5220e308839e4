"""How a rater comes, leaves and comes back, whether to rank or to label."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import rows, signals, tokens
from annotation.coverage import batch_leases
from annotation.errors import Conflict, Missing, Refusal
from annotation.locking import locked, locked_rater
from annotation.models import Consent, Group, Link, Rater
from annotation.models.studies import Status
from annotation.wording import consent_text

__all__ = ["Joined", "consent_text", "find_link", "finish", "join", "rater_for", "resume"]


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


def join(link: Link, *, consent: bool, adult: bool, group: str | None, simulated: bool = False) -> Joined:
    study = link.study
    if not consent:
        raise Refusal(_("You can take part only if you consent."))
    if not adult:
        raise Refusal(_("You can take part only if you are an adult."))
    token = tokens.new_token()
    with locked(study):
        study.refresh_from_db()
        if simulated and not study.trial:
            raise Refusal(f"{study.slug!r} is a real study. Simulated raters can join only a trial study.")
        if study.status != Status.OPEN:
            raise Conflict(_("This study is not open at the moment."))
        own_group = _declared_group(link, group)
        peers = study.raters.filter(group=own_group, link__activity=link.activity)
        if own_group is not None and link.activity == Link.Activity.RANK:
            _check_room(own_group)
        rater = Rater.objects.create(
            study=study,
            group=own_group,
            link=link,
            source=Rater.Source.SIMULATED if simulated else Rater.Source.PARTICIPANT,
            token_digest=tokens.digest(token),
            consent=Consent.objects.get_or_create(study=study, text=consent_text(study))[0],
            turn=peers.count(),
        )
    return Joined(rater, token)


def _declared_group(link: Link, name: str | None) -> Group | None:
    if link.group is not None:
        return link.group
    groups = {group.name.casefold(): group for group in link.study.groups.all()}
    if not name and len(groups) == 1:
        return next(iter(groups.values()))
    if not name and link.activity == Link.Activity.LABEL:
        return None
    if name is None or name.strip().casefold() not in groups:
        names = ", ".join(group.name for group in groups.values())
        raise Refusal(_("Choose your group from these: %(groups)s.") % {"groups": names})
    return groups[name.strip().casefold()]


def _check_room(group: Group) -> None:
    if group.max_raters is None:
        return
    # Somebody who left without answering gives their place back.
    recent = timezone.now() - timedelta(minutes=group.study.lease_minutes)
    present = Q(finished_at=None) & (Q(joined_at__gt=recent) | Q(batches__expires_at__gt=timezone.now()))
    raters = group.raters.filter(link__activity=Link.Activity.RANK, excluded=False)
    if raters.filter(Q(batches_done__gt=0) | present).distinct().count() >= group.max_raters:
        raise Conflict(_("Enough people from your group have already taken part."))


def rater_for(token: str) -> Rater | None:
    found = rows.select(Rater, "t.token_digest = %s", [tokens.digest(token)], ("study", "group", "link"))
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
