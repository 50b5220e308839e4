"""What participants read where the study gives no text of its own."""

from django.utils.translation import gettext as _

from annotation.models import Study


def question(study: Study) -> str:
    return study.question or _("Who is the most attractive?")


def consent_text(study: Study) -> str:
    return study.consent or _(
        "You will see pictures or hear voices and give your impressions of them. "
        "We store your answers, how long they took and the group that you choose, under a random code. "
        "We do not store your name or your network address. "
        "The answers may be published under that code.\n\n"
        "Taking part is voluntary. You can stop at any time, and you can withdraw, "
        "which erases your answers. Please do not copy or share the pictures or the voices."
    )
