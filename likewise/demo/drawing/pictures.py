"""One drawing of a person, framed twice: as a portrait and at full length."""

from PIL import Image

from likewise.demo.drawing import body, face, hair, top
from likewise.demo.drawing.canvas import Canvas, mix
from likewise.demo.drawing.look import INK, WHITE, Look, look_of
from likewise.demo.drawing.shapes import ellipse
from likewise.demo.people import Person


def draw_portrait(person: Person) -> Image.Image:
    look = look_of(person)
    canvas = Canvas.framing((400, 500), top=-90, bottom=122, backdrop=look.backdrop)
    canvas.fill(ellipse(0, 4, 76), mix(look.backdrop, WHITE, 0.45))
    hair.draw_back_hair(canvas, look)
    _upper_body(canvas, look)
    return canvas.finished()


def draw_outfit(person: Person) -> Image.Image:
    look = look_of(person)
    canvas = Canvas.framing((320, 640), top=-140, bottom=730, backdrop=look.backdrop)
    canvas.fill(ellipse(0, 666, 104, 13), INK, 0.1)
    hair.draw_back_hair(canvas, look)
    body.draw_lower_body(canvas, look)
    _upper_body(canvas, look)
    body.draw_belt(canvas, look)
    return canvas.finished()


def _upper_body(canvas: Canvas, look: Look) -> None:
    body.draw_arms(canvas, look)
    top.draw_top(canvas, look)
    face.draw_face(canvas, look)
    hair.draw_front_hair(canvas, look)
    if look.attributes["glasses"] == "yes":
        face.draw_glasses(canvas, look)
