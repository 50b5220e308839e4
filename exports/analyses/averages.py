"""Average faces and outfits by score (the paper's Figure 7)."""

from exports.analyses.exhibits import Choices, Exhibit, Findings, counted
from exports.averages.blending import FEWEST_PEOPLE, FRAMES, MOST_PICTURES
from exports.averages.wanted import wanted_averages
from exports.charts.pictures import Picture, picture_rows
from exports.models import Averages
from exports.moment import Moment

_KINDS = {
    "face": ("faces", "on the eyes", "no eyes were found"),
    "dressing": ("outfits", "from head to foot", "no person was found"),
}


def analyse(moment: Moment, choices: Choices) -> Findings:
    wanted = wanted_averages(pool__study=moment.study)
    stored = Averages.objects.filter(pool__study=moment.study).select_related("pool__group")
    made = [each for each in stored.order_by("pool__group") if (each.pool_id, each.modality) in wanted]
    behind = len(made) < len(wanted) or any(each.revision < each.pool.revision for each in made)
    findings = Findings(pending=behind)
    for modality in _KINDS:
        if own := [each for each in made if each.modality == modality and each.bands]:
            findings.exhibits.append(_figure(modality, own))
    if not wanted or not all(each.bands for each in made):
        findings.notes.append(
            f"An average needs scored pictures of {FEWEST_PEOPLE} different people whose eyes or bodies can"
            " be found. With fewer it would show the people in it."
        )
    return findings


def _figure(modality: str, averages: list[Averages]) -> Exhibit:
    things, alignment, failure = _KINDS[modality]
    pictures, rows = [], []
    for each in averages:
        group, task = each.pool.group.name, each.pool.get_task_display()
        row = [
            Picture(band["jpeg"], f"{band['low']:.1f} to {band['high']:.1f}", f"{band['pictures']} {things}")
            for band in each.bands
        ]
        pictures.append((f"{group}: {task}" if len(averages) > 1 else task, row))
        rows += [(group, task, band["low"], band["high"], band["pictures"]) for band in each.bands]
    caption = (
        f"The {things} are sorted by score, cut into runs of equal length, aligned {alignment} and averaged."
        f" Each average holds at least {FEWEST_PEOPLE} different people."
    )
    if any(each.pool.size > MOST_PICTURES for each in averages):
        caption += f" At most {MOST_PICTURES} pictures of a task are used, evenly spaced in order of score."
    if unaligned := sum(each.unaligned for each in averages):
        caption += f" Left out: {counted(unaligned, 'picture')} in which {failure}."
    drawing = picture_rows(pictures, FRAMES[modality].size, "Score, lowest on the left")
    header = ("Group", "Task", "Lowest score", "Highest score", "Pictures")
    return Exhibit(f"average-{things}", f"Average {things} by score", caption, header, rows, drawing)
