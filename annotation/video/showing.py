"""A decoded frame as it is meant to be seen: upright, in square pixels, not combed and not washed out."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from av import VideoFrame

# Code points of ITU-T H.273: the PQ and HLG curves, and BT.709's curve and primaries.
_HDR_CURVES, _BT709 = (16, 18), 1


@dataclass(frozen=True)
class View:
    """The size as shown. A stored frame is first transposed, if at all, and then stepped through."""

    width: int
    height: int
    transposed: bool
    step_across: int
    step_down: int


def view_of(frame: "VideoFrame", pixel_aspect: float) -> View:
    """Phones store frames as the sensor lay, with a matrix that turns and perhaps mirrors them."""
    matrix: Any = frame.side_data.get("DISPLAYMATRIX")
    a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
    width, height = round(frame.width * min(max(pixel_aspect, 0.25), 4)), frame.height
    if abs(b) > abs(a):
        return View(height, width, True, -1 if c < 0 else 1, -1 if b < 0 else 1)
    return View(width, height, False, -1 if a < 0 else 1, -1 if d < 0 else 1)


class Converter:
    """Keeps one of FFmpeg's scalers for each kind of picture, since setting one up takes long."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._scalers: dict[tuple[str, int], Any] = {}

    def convert(self, frame: "VideoFrame", colours: str, longest_side: int, method: str) -> NDArray[np.uint8]:
        view = self._view
        size = (view.height, view.width) if view.transposed else (view.width, view.height)
        scale = min(1, longest_side / max(size)) or 1
        width, height = (max(2, round(side * scale)) for side in size)
        if (colours, longest_side) not in self._scalers:
            self._scalers[colours, longest_side] = import_module("av.video.reformatter").VideoReformatter()
        # Tone mapping takes seconds to set up, so previews go without.
        is_hdr = (colours, longest_side) == ("rgb24", 0) and frame.color_trc in _HDR_CURVES
        toning = {"dst_color_trc": _BT709, "dst_color_primaries": _BT709} if is_hdr else {}
        scaled = self._scalers[colours, longest_side].reformat(
            frame, width, height, colours, interpolation=method, threads=1, **toning
        )
        pixels = scaled.to_ndarray()
        if frame.interlaced_frame and height == frame.height:
            pixels = _first_field(pixels)
        turned = pixels.swapaxes(0, 1) if view.transposed else pixels
        return np.ascontiguousarray(turned[:: view.step_down, :: view.step_across])


def _first_field(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Television takes its odd lines a moment after the even ones, so they are filled in from those."""
    field = pixels.copy()
    field[1:-1:2] = (pixels[:-2:2].astype(np.uint16) + pixels[2::2] + 1) // 2
    return field
