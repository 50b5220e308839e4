"""Painting shapes with smooth edges. Pillow does not antialias, so all is painted large and then reduced."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from likewise.demo.drawing.shapes import Shape, ellipse, ribbon

Colour = tuple[int, int, int]
SUPERSAMPLING = 3

_RADIUS = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, 128)] * 2))
_FALLOFF = np.cos(np.minimum(_RADIUS, 1) * np.pi / 2) ** 2


def colours(names: str) -> list[Colour]:
    return [(red, green, blue) for red, green, blue, *_ in map(ImageColor.getrgb, names.split())]


def mix(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (round(one + (other - one) * share) for one, other in zip(first, second, strict=True))
    return red, green, blue


@dataclass(frozen=True)
class Canvas:
    image: Image.Image
    scale: float
    # Where the drawing's origin falls, in pixels.
    origin: Shape

    @classmethod
    def framing(cls, size: tuple[int, int], top: float, bottom: float, backdrop: Colour) -> "Canvas":
        image = Image.new("RGB", (size[0] * SUPERSAMPLING, size[1] * SUPERSAMPLING), backdrop)
        scale = image.height / (bottom - top)
        return cls(image, scale, np.array([image.width / 2, -top * scale]))

    def finished(self) -> Image.Image:
        return self.image.reduce(SUPERSAMPLING)

    def fill(self, shape: Shape, colour: Colour, opacity: float = 1) -> None:
        draw = ImageDraw.Draw(self.image, "RGBA" if opacity < 1 else "RGB")
        draw.polygon(self._pixels(shape).ravel().tolist(), (*colour, round(255 * opacity)))

    def stroke(self, line: Shape, colour: Colour, width: float, opacity: float = 1) -> None:
        """A brush stroke that thins toward both ends."""
        self.fill(ribbon(line, np.array([0.15, 0.42, 0.5, 0.42, 0.15]) * width), colour, opacity)

    def line(self, line: Shape, colour: Colour, width: float, opacity: float = 1) -> None:
        self.fill(ribbon(line, [width / 2] * 2), colour, opacity)

    def glow(self, x: float, y: float, across: float, down: float, colour: Colour, opacity: float) -> None:
        """A soft patch of light or shade."""
        left, top, right, bottom = self._box(ellipse(x, y, across, down))
        mask = Image.fromarray((_FALLOFF * 255 * opacity).astype(np.uint8))
        size = (right - left, bottom - top)
        self.image.paste(colour, (left, top, right, bottom), mask.resize(size, Image.Resampling.NEAREST))

    @contextmanager
    def within(self, *shapes: Shape) -> Iterator["Canvas"]:
        """A canvas on which paint shows only inside the shapes."""
        left, top, right, bottom = np.clip(self._box(np.vstack(shapes)), 0, self.image.size * 2).tolist()
        part = Canvas(self.image.crop((left, top, right, bottom)), self.scale, self.origin - (left, top))
        yield part
        mask = Image.new("1", part.image.size)
        for shape in shapes:
            ImageDraw.Draw(mask).polygon(part._pixels(shape).ravel().tolist(), 1)
        self.image.paste(part.image, (left, top), mask)

    def _pixels(self, shape: Shape) -> Shape:
        return np.round(shape * self.scale + self.origin)

    def _box(self, shape: Shape) -> list[int]:
        pixels = self._pixels(shape)
        return [int(edge) for edge in (*pixels.min(axis=0), *pixels.max(axis=0) + 1)]
