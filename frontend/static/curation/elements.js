// Building elements, and writing times.

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** "1:05", "1:05.3" with `digits`, or "2:01:05". */
export function clock(seconds, digits = 0) {
  const time = new Date(seconds * 1000).toISOString().slice(11, digits ? 20 + digits : 19);
  return time.replace(/^(00:0?|0)/, "");
}

/** A canvas's context, cleared and at the screen's own resolution, with coordinates from 0 to 1. */
export function unitCanvas(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(canvas.width, canvas.height);
  context.fillStyle = getComputedStyle(canvas).color;
  return context;
}
