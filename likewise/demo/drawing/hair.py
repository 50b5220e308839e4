"""Hair, in two layers: what hangs behind the head and what lies over it."""

import numpy as np

from likewise.demo.drawing.canvas import Canvas, mix
from likewise.demo.drawing.face import head_outline
from likewise.demo.drawing.look import INK, Look
from likewise.demo.drawing.shapes import Shape, ellipse, flipped, path, symmetric

# A crown runs over the head from the left temple to the right; a hairline leads back across the forehead.
_CROWNS = {
    "short": (
        "M-36,3 L-39,-4 C-44,-24 -42,-44 -30,-52 C-24,-66 6,-71 24,-62 C42,-56 44,-28 39,-4 L36,3",
        "M-36,3 L-38.5,-4 C-43,-38 -28,-61 0,-61 C28,-61 43,-38 38.5,-4 L36,3",
    ),
    "long": ("M-36,30 L-45,14 C-49,-34 -32,-63 0,-63 C32,-63 49,-34 45,14 L36,30",) * 2,
    "tied": ("M-36,2 L-40,-3 C-45,-38 -28,-61 0,-61 C28,-61 45,-38 40,-3 L36,2",) * 2,
}
_CROPPED = "L34,-12 Q30,-20 30,-31 C22,-39 -12,-34 -29,-35 Q-30,-20 -34,-12"
_PARTED = "C36,-14 24,-26 12,-42 C2,-29 -33,-28 -35,-4"
_CENTRED = "C36,-18 20,-33 0,-41 C-20,-33 -35,-20 -35.5,-2"
_SWEPT = "L34,-10 Q29,-16 26,-28 Q20,-19 8,-16 L11,-22 Q-2,-14 -16,-15 L-13,-19 Q-24,-14 -33,-14"
_FRINGE = "L34,-6 L32,-15 Q22,-17 13,-16.6 L11,-25 L9,-16.6 Q-14,-18 -32,-15 L-34,-6"
_STRANDS = ("M10,-55 Q-18,-54 -33,-28", "M6,-49 Q-12,-44 -24,-34", "M18,-53 Q33,-44 37,-24")


def draw_back_hair(canvas: Canvas, look: Look) -> None:
    style, dark = look.attributes["hairstyle"], mix(look.hair, INK, 0.25)
    if style == "long":
        ends = "C52,44 66,70 58,98 Q50,116 0,112" if look.cut else "C50,30 56,48 46,60 Q30,68 0,64"
        canvas.fill(symmetric(f"M0,-62 C34,-62 48,-36 48,4 {ends}"), look.hair)
        canvas.fill(ellipse(0, 36, 38, 27) if not look.cut else ellipse(0, 52, 39, 56), dark)
    elif style == "tied" and (look.cut or look.broad):
        canvas.fill(ellipse(0, -65, 19, 16), mix(look.hair, INK, 0.12))
        canvas.stroke(path("M-12,-68 Q-4,-79 9,-74"), _sheen(look), 2, 0.6)
    elif style == "tied":
        tail = path("M18,-52 C50,-72 66,-36 59,0 C55,24 68,44 52,70 C48,54 32,44 34,10")
        canvas.fill(flipped(tail, look.side), mix(look.hair, INK, 0.12))
        canvas.stroke(flipped(path("M46,-44 C60,-20 44,14 53,44"), look.side), _sheen(look), 2, 0.5)
    elif style == "curly" and not look.broad:
        y, across, down = (-16, 50, 47) if look.cut else (4, 48, 62)
        canvas.fill(ellipse(0, y, across, down), dark)
        _curls(canvas, look, ellipse(0, y, across, down)[::2], 12)


def draw_front_hair(canvas: Canvas, look: Look) -> None:
    style, covered = look.attributes["hairstyle"], look.attributes["forehead"] == "covered"
    if style == "curly":
        _curly_top(canvas, look, covered)
        return
    if covered:
        hairline = _SWEPT if style == "short" or look.broad else _FRINGE
    else:
        hairline = _CROPPED if look.broad and style != "long" else (_CENTRED if look.cut else _PARTED)
    hair = flipped(path(f"{_CROWNS[style][look.cut]} {hairline}"), look.side)
    with canvas.within(head_outline(look)) as face:
        face.fill(hair + np.array([0, 2.6]), look.shade, 0.3)
    canvas.fill(hair, look.hair)
    with canvas.within(hair) as top:
        top.glow(-12, -52, 34, 14, _sheen(look), 0.55)
        for strand in _STRANDS:
            top.stroke(flipped(path(strand), look.side), _sheen(look), 1.7, 0.6)


def _curly_top(canvas: Canvas, look: Look, covered: bool) -> None:
    angles = np.linspace(0.1, np.pi - 0.1, 12)
    arch = np.column_stack([np.cos(angles), -np.sin(angles)])
    canvas.fill(path("M-36,3 L-40,-8 C-44,-72 44,-72 40,-8 L36,3 C34,-50 -34,-50 -36,3"), look.hair)
    _curls(canvas, look, arch * (37, 44) - (0, 14), 9.5)
    _curls(canvas, look, arch[1:-1] * (33, 26) - (0, 18), 8)
    if covered:
        _curls(canvas, look, arch[2:-2] * (32, 16) - (0, 19), 8)
        _curls(canvas, look, arch[2:-2] * (33, 5) - (0, 18), 6.5)


def _curls(canvas: Canvas, look: Look, centres: Shape, radius: float) -> None:
    for x, y in centres:
        canvas.fill(ellipse(x, y, radius), look.hair)
    for index, (x, y) in enumerate(centres):
        start = 17 * index % 28
        canvas.stroke(ellipse(x, y, radius * 0.55)[start : start + 20], _sheen(look), 1.4, 0.55)


def _sheen(look: Look) -> tuple[int, int, int]:
    return mix(look.hair, (255, 236, 214), 0.26)
