"""The head without its hair."""

from likewise.demo.drawing.canvas import Canvas, mix
from likewise.demo.drawing.look import GOLD, INK, ROSE, WHITE, Look
from likewise.demo.drawing.shapes import Shape, ellipse, flipped, path, ribbon, symmetric

_SIDES = (-1, 1)


def head_outline(look: Look) -> Shape:
    jaw = look.jaw
    return symmetric(
        f"M0,-53 C22,-53 37,-40 37,-13 C37,4 {jaw + 5},18 {jaw},31 C{jaw - 5},44 {jaw - 17},55 0,55"
    )


def draw_face(canvas: Canvas, look: Look) -> None:
    for side in _SIDES:
        canvas.fill(ellipse(side * 37.5, 7, 6, 10), mix(look.skin, look.shade, 0.14))
        canvas.stroke(flipped(path("M38,2 Q42,2 39,12"), side), look.shade, 1.6, 0.5)
        if look.earrings:
            canvas.fill(ellipse(side * 38.5, 18.5, 2.8), GOLD)
    outline = head_outline(look)
    canvas.fill(outline, look.skin)
    with canvas.within(outline) as face:
        _model(face, look)
    if look.beard:
        _beard(canvas, look)
    for side in _SIDES:
        _eye(canvas, look, side)
        _lines_of_age(canvas, look, side)
    _nose(canvas, look)
    _mouth(canvas, look)


def _model(face: Canvas, look: Look) -> None:
    """Light and shade. Face detectors look for just this: sockets darker than brow, nose and cheeks."""
    light = mix(look.skin, (255, 228, 200), 0.5)
    face.fill(path("M30,-50 C36,-10 32,34 4,56 L50,56 L50,-50"), look.shade, 0.13)
    face.glow(0, -22, 34, 18, light, 0.5)
    for side in _SIDES:
        face.glow(side * look.eye_gap, -2, 18, 13, look.shade, 0.5)
        face.glow(side * 19, 14, 17, 12, light, 0.6)
        face.glow(side * 23, 19, 15, 12, ROSE, 0.12 if look.broad else 0.26)
    face.glow(0, 4, 6.5, 21, light, 0.8)


def _beard(canvas: Canvas, look: Look) -> None:
    jaw = look.jaw
    beard = symmetric(
        f"M0,25 C8,23 15,25 19,29 C27,27 34,16 35,0 L37.4,0 C37.5,12 {jaw + 5},22 {jaw + 1},33 "
        f"C{jaw - 4},47 {jaw - 16},59 0,59"
    )
    canvas.fill(beard, look.hair, 0.92 if look.cut else 0.4)
    if look.cut:
        canvas.fill(symmetric("M0,29.5 Q12,28 16,33 C15,42 8,45 0,45"), look.skin)


def _eye(canvas: Canvas, look: Look, side: int) -> None:
    x, rise = look.eye_gap, look.eye_height
    drop = 2.6 if look.attributes["smile"] == "broad" else 4.2
    lid = f"M{x - 7.5},1.2 C{x - 4},{-rise} {x + 4},{-rise - 0.4} {x + 8},0.4"
    opening = flipped(path(f"{lid} C{x + 4},{drop} {x - 3},{drop + 0.3} {x - 7.5},1.2"), side)
    canvas.fill(opening, mix(WHITE, look.shade, 0.12))
    with canvas.within(opening) as eye:
        eye.fill(ellipse(side * x, -0.4, 4.1), look.eyes)
        eye.fill(ellipse(side * x, -0.4, 2.1), INK)
        eye.fill(ellipse(side * x - 1.4, -1.5, 0.95), WHITE)
    canvas.stroke(flipped(path(lid), side), INK, 1.7 if look.broad else 2.3)
    if not look.broad:
        canvas.stroke(flipped(path(f"M{x + 4},-2.6 Q{x + 8},0 {x + 10.5},-2.2"), side), INK, 1.5)
    canvas.stroke(
        flipped(path(f"M{x - 6},-3.6 Q{x},{-rise - 3.4} {x + 7.5},-3.4"), side), look.shade, 0.8, 0.6
    )
    arch = -13.5 if look.broad else -15
    brow = path(f"M{x - 9},-9.6 C{x - 3},-12 {x + 5},{arch} {x + 11.5},-8.6")
    radii = [1.7, 2, 1.8, 0.6] if look.broad else [1.2, 1.5, 1.2, 0.3]
    canvas.fill(flipped(ribbon(brow, radii), side), mix(look.hair, INK, 0.45))


def _lines_of_age(canvas: Canvas, look: Look, side: int) -> None:
    x, age = look.eye_gap, look.attributes["age"]
    lines = []
    if age != "young":
        lines += [f"M{x - 4},6.4 Q{x + 1},8.6 {x + 7},5.4", "M11,19 Q17,23 19,31"]
    if age == "older":
        lines += [f"M{x + 10},1 Q{x + 13},1.4 {x + 15},3.4", f"M{x + 9},3.6 Q{x + 12},5 {x + 13},7.6"]
        lines += ["M18,36 Q19,41 16,45", "M-4,-22 Q8,-22.6 19,-20", "M-4,-27 Q6,-27.6 15,-25.6"]
    for line in lines:
        canvas.stroke(flipped(path(line), side), look.shade, 1, 0.55 if age == "older" else 0.4)


def _nose(canvas: Canvas, look: Look) -> None:
    wing = look.nose
    canvas.fill(path(f"M3.4,0 Q4,10 {wing},17 Q{wing},21 2,21 Q6,17 3.6,12 Q2.4,6 3.4,0"), look.shade, 0.22)
    canvas.fill(symmetric(f"M0,19.6 Q4,19.6 {wing},17.6 Q{wing},21 4,21.6 Q2,23.4 0,23.4"), look.shade, 0.45)
    for side in _SIDES:
        canvas.fill(ellipse(side * wing * 0.55, 20.2, 1.7, 0.9), mix(look.shade, INK, 0.4), 0.8)


def _mouth(canvas: Canvas, look: Look) -> None:
    smile = look.attributes["smile"]
    wide, corner, gap = {"none": (-1.5, 35, 0), "slight": (0.5, 31.4, 0), "broad": (3, 29.8, 8)}[smile]
    x, middle = look.mouth + wide, 32.4 if gap else 34.6
    full = 3.4 if look.broad else 4.6
    upper = (
        f"M0,{middle - full * 0.55} L2.6,{middle - full * 0.75} Q{x * 0.6},{middle - full * 0.6} {x},{corner}"
    )
    bottom = middle + gap + full * (0.75 if gap else 1.1)
    canvas.fill(symmetric(f"{upper} Q{x * 0.68},{bottom} 0,{bottom}"), look.lips)
    parting = f"M{-x},{corner} Q0,{2 * middle - corner} {x},{corner}"
    dark = mix(look.lips, INK, 0.7)
    if gap:
        opening = symmetric(f"M0,{middle} Q{x / 2},{middle} {x - 1},{corner + 0.5} Q{x * 0.6},40.4 0,40.4")
        canvas.fill(opening, dark)
        with canvas.within(opening) as mouth:
            mouth.fill(ellipse(0, 30, x + 1, 7.8), WHITE)
    else:
        canvas.stroke(path(parting), dark, 1.5)
        canvas.glow(-1, middle + 2.8, 5, 1.5, WHITE, 0.3)
    if smile != "none":
        for side in _SIDES:
            dimple = path(f"M{x - 1},{corner - 2} Q{x + 1.4},{corner - 1.2} {x + 2},{corner + 1.4}")
            canvas.stroke(flipped(dimple, side), look.shade, 1, 0.6)
    canvas.stroke(path(f"M-5,{bottom + 2.4} Q0,{bottom + 4} 5,{bottom + 2.4}"), look.shade, 1.6, 0.3)


def draw_glasses(canvas: Canvas, look: Look) -> None:
    if look.round_glasses:
        lens = ellipse(17, 1, 12.6, 11.4)
    else:
        lens = path("M15,-7 Q30,-7.6 30,-3 C30,7 28,11 17,11 C7,11 4.4,6 4.4,-3 Q4.4,-7 19,-7.1")
    for side in _SIDES:
        canvas.fill(flipped(lens, side), WHITE, 0.1)
        canvas.line(flipped(lens, side), look.frames, 1.9)
        canvas.line(flipped(path("M29.5,-3 L38,-4.4"), side), look.frames, 1.9)
    canvas.line(path("M-5,-2 Q0,-5 5,-2"), look.frames, 1.9)
