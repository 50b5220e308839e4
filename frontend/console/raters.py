"""The raters, with the measures by which a person can judge them."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.labelling import quality
from annotation.models import Batch, Study
from annotation.staff.models import Role
from frontend.console.access import StudyRequest, study_page
from frontend.console.forms import paginated, posted, searched
from frontend.staff import raters
from scoring.rater_quality import stale_studies


class ExclusionForm(forms.Form):
    reason = forms.CharField(max_length=500, required=False, help_text="Kept with the rater, and exported.")


@study_page(get=Role.RESEARCHER)
def listing(request: StudyRequest, study: Study) -> HttpResponse:
    view, order = request.GET.get("view", "all"), request.GET.get("order", "")
    page = paginated(request, raters.listing(study, request.role, view, searched(request), order))
    counts = study.raters.aggregate(
        **{f"{name}_raters": Count("id", filter=rule) for name, rule in raters.VIEWS.items()}
    )
    context = {
        "page": page,
        "rows": [(rater, raters.flags(rater)) for rater in page],
        "view": view,
        "views": dict(zip(raters.VIEWS, counts.values(), strict=True)),
        "pending": stale_studies().filter(pk=study.pk).exists(),
    }
    return render(request, "console/raters.html", context)


@study_page(get=Role.RESEARCHER, post=Role.MANAGER)
def detail(request: StudyRequest, study: Study, pseudonym: str) -> HttpResponse:
    rater = get_object_or_404(raters.listing(study, request.role), pseudonym=pseudonym)
    form, action = ExclusionForm(posted(request)), request.POST.get("do")
    if action == "erase":
        raters.erase(rater, request.user)
        messages.success(request, f"Rater {pseudonym} is erased, with their answers.")
        return redirect("console:raters", study.slug)
    if action in ("exclude", "include") and form.is_valid():
        raters.set_excluded(rater, request.user, action == "exclude", form.cleaned_data["reason"])
        messages.success(request, f"Rater {pseudonym} is {action}d. Coverage and scores follow.")
        return redirect("console:raters", study.slug)
    answered = rater.batches.filter(state="answered").select_related("pool", "ranking").order_by("-id")
    page = paginated(request, answered, 25)
    context = {
        "rater": rater,
        "flags": raters.flags(rater),
        "form": form,
        "record": quality.annotator_records(study, [rater.pk]).get(rater.pk),
        "page": page,
        "answers": list(rater.answers.items()),
        "batches": [_clicks(batch) for batch in page],
    }
    return render(request, "console/rater.html", context)


def _clicks(batch: Batch) -> tuple[Batch, list[int], float | None]:
    """The batch, its cards' positions in the order liked, and the seconds that it took."""
    ranking = batch.ranking
    positions = [batch.cards.index(card) + 1 for card in ranking.order]
    return batch, positions, max(ranking.times) / 1000 if ranking.times else None
