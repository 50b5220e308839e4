"""A curator's choice of a face, an outfit and a voice for one instance."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

from annotation.errors import Refusal
from annotation.locking import locked
from annotation.models import Stimulus
from annotation.readers.problems import refuse_any
from annotation.readers.text import tidy
from annotation.video.models import Candidate, Pick, Video

SHORTEST_CUT_SECONDS = 1
SMALLEST_CROP_PIXELS = 32


def pick(
    video: Video, name: str, choices: Mapping[str, Mapping[str, Any]], group: str = "", person: str = ""
) -> Pick:
    """Record the choice for a worker. Without "edges", a choice takes its candidate as proposed.

    The name of an instance that the study has adds the files that it lacks.
    """
    if not choices:
        raise Refusal("Pick a face, an outfit or a voice first.")
    name, study, problems, checked = tidy(name), video.study, [], {}
    with locked(study):
        waiting = Pick.objects.filter(video__study=study, name=name, instance=None, problem="")
        taken = {modality for earlier in waiting for modality in earlier.choices}
        stimuli = Stimulus.objects.filter(instance__study=study, instance__name=name)
        taken.update(stimuli.values_list("modality", flat=True))
        if group and not study.groups.filter(name=group).exists():
            problems.append(f"The study has no group “{group}”.")
        for modality, choice in choices.items():
            candidate = video.candidates.filter(pk=choice["candidate"], modality=modality).first()
            if candidate is None:
                problems.append(f"This video has no {modality} numbered {choice['candidate']}.")
                continue
            if modality in taken:
                problems.append(f"“{name}” already has a {modality}. Give this instance another id.")
            edges = list(choice.get("edges") or candidate.proposal)
            problems += _faults(candidate, edges)
            checked[modality] = {"candidate": candidate.pk, "edges": edges}
        refuse_any(problems, "This pick cannot be accepted.")
        video.picks.filter(name=name).exclude(problem="").delete()
        return Pick.objects.create(video=video, name=name, group=group, person=tidy(person), choices=checked)


def next_name(video: Video) -> str:
    """An id that no instance has yet, from the video's name."""
    stem = video.name.rpartition(".")[0][:150] or "video"
    taken = {*video.study.instances.filter(name__startswith=stem).values_list("name", flat=True)}
    taken.update(Pick.objects.filter(video__study=video.study, problem="").values_list("name", flat=True))
    return next(name for number in count(1) if (name := f"{stem}-{number:02}") not in taken)


def _faults(candidate: Candidate, edges: Sequence[float]) -> Iterator[str]:
    is_voice, axes = candidate.modality == "voice", len(candidate.extent) // 2
    what = "The cut" if is_voice else f"The crop of the {candidate.modality}"
    least, unit = (SHORTEST_CUT_SECONDS, "s") if is_voice else (SMALLEST_CROP_PIXELS, "pixels")
    if len(edges) != 2 * axes:
        yield f"{what} needs {2 * axes} edges."
    elif not all(
        candidate.extent[at % axes] - 0.001 <= edge <= candidate.extent[at % axes + axes] + 0.001
        for at, edge in enumerate(edges)
    ):
        yield f"{what} must lie within {candidate.extent}."
    elif any(edges[axis + axes] - edges[axis] < least - 0.001 for axis in range(axes)):
        yield f"{what} must span at least {least} {unit}."
