// A frame that is moved and resized over a picture (two axes) or a waveform (one), by pointer or keyboard.

import { element } from "./elements.js";

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * `edges` and `extent` list the low edge of each axis, then the high ones; `edges` is changed in place.
 * A handle's `sides` say which edge of each axis it holds: 0 the low, 1 the high.
 */
export function adjustableFrame({ edges, extent, least, most = Infinity, label, onChange = () => {} }) {
  const axes = edges.length / 2;
  const size = (axis) => extent[axis + axes] - extent[axis];
  const handles = (axes === 1 ? ["0", "1"] : ["00", "10", "01", "11"]).map((sides) =>
    element("span", { "data-sides": sides }),
  );
  const attributes = { tabindex: 0, role: "application", "aria-label": label, "aria-describedby": "crop-keys" };
  const frame = element("div", { class: "crop", ...attributes }, ...handles);

  function draw() {
    [["left", "width"], ["top", "height"]].slice(0, axes).forEach(([place, length], axis) => {
      frame.style[place] = `${(100 * (edges[axis] - extent[axis])) / size(axis)}%`;
      frame.style[length] = `${(100 * (edges[axis + axes] - edges[axis])) / size(axis)}%`;
    });
    onChange();
  }

  function shift(from, axis, by, side) {
    const [low, high, first, last] = [from[axis], from[axis + axes], extent[axis], extent[axis + axes]];
    if (side === "0") edges[axis] = clamp(low + by, Math.max(first, high - most), high - least);
    else if (side === "1") edges[axis + axes] = clamp(high + by, low + least, Math.min(last, low + most));
    else {
      const moved = clamp(by, first - low, last - high);
      [edges[axis], edges[axis + axes]] = [low + moved, high + moved];
    }
    draw();
  }

  frame.addEventListener("pointerdown", (down) => {
    const [from, sides] = [[...edges], down.target.dataset.sides];
    const { width, height } = frame.parentElement.getBoundingClientRect();
    frame.setPointerCapture(down.pointerId);
    frame.onpointermove = ({ clientX, clientY }) => {
      const shares = [(clientX - down.clientX) / width, (clientY - down.clientY) / height];
      for (let axis = 0; axis < axes; axis++) shift(from, axis, shares[axis] * size(axis), sides?.[axis]);
    };
  });
  frame.addEventListener("lostpointercapture", () => (frame.onpointermove = null));
  frame.addEventListener("keydown", (event) => {
    const [axis, direction] = ARROWS[event.key] ?? [axes];
    if (axis >= axes) return;
    event.preventDefault();
    shift([...edges], axis, (direction * size(axis)) / 100, event.shiftKey ? "1" : undefined);
  });
  draw();
  return frame;
}
