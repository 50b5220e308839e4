"""Laying pictures over each other by two points, and choosing which go together."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

Points = Sequence[Sequence[float]]

# An average of a few faces looks like each of them.
FEWEST_PEOPLE = 10
MOST_BANDS = 7
MOST_PICTURES = 700
_GREY = (228, 228, 228)


class Frame(NamedTuple):
    """The size of an average, and where each picture's two points go."""

    size: tuple[int, int]
    points: Points


FRAMES = {
    "face": Frame((320, 400), ((120, 188), (200, 188))),  # the eyes
    "dressing": Frame((240, 480), ((120, 30), (120, 446))),  # the top of the head, and between the feet
}


def aligned(picture: Image.Image, points: Points, frame: Frame) -> Image.Image:
    """Shift, turn and scale the picture so that its `points`, in shares of its width, meet the frame's."""
    first, second = (complex(*point) for point in points)
    first_goal, second_goal = (complex(*point) for point in frame.points)
    step = (second - first) / (second_goal - first_goal)
    # The transform samples without smoothing, so a large picture is made smaller first.
    picture = picture.reduce(max(int(abs(step) * picture.width), 1))
    step, origin = step * picture.width, (first - step * first_goal) * picture.width
    inverse = (step.real, -step.imag, origin.real, step.imag, step.real, origin.imag)
    return picture.transform(
        frame.size, Image.Transform.AFFINE, inverse, Image.Resampling.BILINEAR, fillcolor=_GREY
    )


def blend(pictures: Iterable[Image.Image], frame: Frame) -> Image.Image:
    total, count = np.zeros((*frame.size[::-1], 3), np.uint32), 0
    for picture in pictures:
        total += np.asarray(picture)
        count += 1
    return Image.fromarray(np.rint(total / count).astype(np.uint8))


def bands(people: Sequence[Hashable]) -> list[list[int]]:
    """Cut a sequence into as many equal runs as leave enough different people in each.

    Returns the runs' places in the sequence, with one for each person, so that nobody outweighs the rest.
    """
    for count in range(MOST_BANDS, 0, -1):
        runs = np.array_split(np.arange(len(people)), count)
        chosen = [sorted({people[at]: at for at in run.tolist()}.values()) for run in runs]
        if min(map(len, chosen)) >= FEWEST_PEOPLE:
            return chosen
    return []
