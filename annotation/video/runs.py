"""Following faces and bodies from frame to frame, and keeping the best frame of each one's run."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from statistics import median_low

import cv2
import numpy as np

from annotation.detection import Box, Pixels, find_faces, find_people
from annotation.media.faces import face_in
from annotation.video.footage import Sample

# Seconds between searches of the whole frame. A face that was found is then looked for in every
# sample, but only near where it was, which costs far less.
_SEARCH_EVERY = {"face": 1.0, "dressing": 1.5}
_SMALLEST_FACE, _SMALLEST_BODY = 0.11, 0.55
# Lenient, since a curator can pass over a false candidate but cannot pick a missed one.
_SURE_FACE, _SURE_BODY = 7, 1.1
_LONGEST_GAP = {"face": 1.6, "dressing": 3.2}
_LEAST_SIGHTINGS = {"face": 2, "dressing": 1}
_CUT_LEVELS = 11


@dataclass
class Run:
    """One person in one place, from `start` to `end`. `sample` and `box` show them best."""

    modality: str
    start: float
    end: float
    latest: Box
    sample: Sample
    box: Box
    quality: float = -math.inf
    sightings: int = 0
    confidence: float = 0
    recent_changes: deque[float] = field(default_factory=lambda: deque(maxlen=15))

    def see(self, sample: Sample, box: Box, quality: float) -> None:
        self.end, self.latest, self.sightings = sample.time, box, self.sightings + 1
        self.confidence = max(self.confidence, box.confidence)
        if quality > self.quality:
            self.sample, self.box, self.quality = sample, box, quality

    def is_over(self, sample: Sample, width: int) -> bool:
        """After a gap or a cut. The next person may stand just where this one did, so a cut is looked
        for in the box itself: a change between two frames that is sudden as well as large."""
        scale = sample.changes.shape[2] / width
        left, top, right, bottom = (round(edge * scale) for edge in self.latest.within(width, 1 << 20))
        changes = sample.changes[:, top : bottom + 1, left : right + 1].mean(axis=(1, 2)).tolist()
        self.recent_changes.extend(changes)
        is_cut = max(changes) > max(_CUT_LEVELS, 3 * median_low(self.recent_changes))
        return is_cut or sample.time - self.end > _LONGEST_GAP[self.modality]

    @property
    def is_sure(self) -> bool:
        least = _SURE_FACE if self.modality == "face" else _SURE_BODY
        return self.sightings >= _LEAST_SIGHTINGS[self.modality] and self.confidence >= least


def finished_runs(samples: Iterable[Sample]) -> Iterator[Run]:
    """Each run as soon as it ends, so that memory holds only those on screen."""
    runs: list[Run] = []
    due = {"face": 0.0, "dressing": 0.5}
    for sample in samples:
        grey = sample.pixels("gray")
        over = [run.is_over(sample, grey.shape[1]) for run in runs]
        yield from (run for run, ended in zip(runs, over, strict=True) if ended and run.is_sure)
        runs = [run for run, ended in zip(runs, over, strict=True) if not ended]
        for modality, search in (("face", _search_faces), ("dressing", _search_bodies)):
            if sample.time >= due[modality]:
                due[modality] = sample.time + _SEARCH_EVERY[modality] - 0.1
                search(runs, sample, grey)
        for run in runs:
            if run.modality == "face" and (
                face := face_in(grey, run.latest.grown(1.8), 0.65 * run.latest.width, 1.1)
            ):
                run.see(sample, face, _face_quality(grey, face))
    yield from (run for run in runs if run.is_sure)


def _search_faces(runs: list[Run], sample: Sample, grey: Pixels) -> None:
    for face in _at_half_size(partial(find_faces, smallest=_SMALLEST_FACE, step=1.2), grey):
        _run_at(runs, "face", sample, face).latest = face


def _search_bodies(runs: list[Run], sample: Sample, grey: Pixels) -> None:
    if any(run.is_sure and run.modality == "face" and run.latest.height > len(grey) / 3 for run in runs):
        return  # A close-up.
    for body in _at_half_size(
        partial(find_people, smallest=_SMALLEST_BODY, least_confidence=_SURE_BODY), grey
    ):
        whole = body.top > -0.05 * body.height and body.top + 0.95 * body.height < grey.shape[0]
        run = _run_at(runs, "dressing", sample, body) if whole else None
        if run and (not run.sightings or run.end < sample.time):
            run.see(sample, body, body.confidence + _sharpness(_patch(grey, body, (96, 256))))


def _at_half_size(find: Callable[[Pixels], list[Box]], grey: Pixels) -> list[Box]:
    """The detectors shrink a large frame themselves, but halving it exactly is several times faster."""
    if min(grey.shape) < 480:
        return find(grey)
    half = np.asarray(cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.uint8)
    found = _at_half_size(find, half)
    return [Box(2 * box.left, 2 * box.top, 2 * box.width, 2 * box.height, box.confidence) for box in found]


def _run_at(runs: list[Run], modality: str, sample: Sample, box: Box) -> Run:
    """The run that is where this box is, or a new one."""
    nearest = max(runs, key=lambda run: (run.modality == modality) * _overlap(run.latest, box), default=None)
    if nearest and nearest.modality == modality and _overlap(nearest.latest, box) > 0.3:
        return nearest
    runs.append(Run(modality, sample.time, sample.time, box, sample, box))
    return runs[-1]


def _overlap(one: Box, other: Box) -> float:
    """The share of the smaller box that lies in the larger."""
    across = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
    down = min(one.top + one.height, other.top + other.height) - max(one.top, other.top)
    return max(across, 0) * max(down, 0) / min(one.width * one.height, other.width * other.height)


def _face_quality(grey: Pixels, face: Box) -> float:
    """Sharp and frontal. A turned face is less like its mirror image, and fewer windows detect it."""
    patch = _patch(grey, face, (128, 128))
    shapes = cv2.resize(patch, (40, 40), interpolation=cv2.INTER_AREA).astype(np.float32)
    shapes -= cv2.blur(shapes, (9, 9))  # Light from one side is not a turn.
    symmetry = cv2.matchTemplate(shapes, cv2.flip(shapes[:, 6:-6], 1), cv2.TM_CCOEFF_NORMED).max()
    return _sharpness(patch) + 2 * float(symmetry) + 0.25 * math.log(face.confidence)


def _patch(grey: Pixels, box: Box, size: tuple[int, int]) -> Pixels:
    return np.asarray(cv2.resize(box.cut(grey), size, interpolation=cv2.INTER_AREA), np.uint8)


def _sharpness(patch: Pixels) -> float:
    return math.log(float(cv2.Laplacian(patch, cv2.CV_32F).std()) + 0.1)
