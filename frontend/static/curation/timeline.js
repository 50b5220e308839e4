// The candidates in three lanes, a column for each few seconds that has any, under a map of the whole video.

import { clock, element, unitCanvas } from "./elements.js";

const MOMENT_SECONDS = 5;
export const LANES = { face: "Face", dressing: "Outfit", voice: "Voice" };

function tile(candidate) {
  const { id, modality, time, start, end, address } = candidate;
  const span = `${clock(start)} to ${clock(end)}`;
  const label = modality === "voice" ? `Voice from ${span}` : `${LANES[modality]} at ${clock(time)}, seen from ${span}`;
  return element(
    "label",
    { class: `tile ${modality}`, title: label },
    element("input", { type: "radio", name: modality, value: id, "aria-label": label }),
    element("img", { loading: "lazy", alt: "", src: `${address}preview/` }),
  );
}

function moment(start, candidates) {
  const lanes = Object.keys(LANES).map((lane) =>
    element("div", { class: "lane" }, ...candidates.filter(({ modality }) => modality === lane).map(tile)),
  );
  return element("div", { class: "moment" }, element("span", { class: "number" }, clock(start)), ...lanes);
}

export function showTimeline(moments, overview, candidates, seconds) {
  const byStart = new Map();
  for (const candidate of candidates) {
    const start = Math.floor(candidate.time / MOMENT_SECONDS) * MOMENT_SECONDS;
    byStart.set(start, [...(byStart.get(start) ?? []), candidate]);
  }
  const columns = [...byStart].map(([start, members]) => ({ start, node: moment(start, members) }));
  for (const { node } of columns) moments.append(node);
  moments.removeAttribute("aria-busy");

  function drawOverview() {
    const context = unitCanvas(overview);
    const at = (x) => columns.find(({ node }) => node.offsetLeft + node.offsetWidth > x) ?? columns.at(-1);
    const from = at(moments.scrollLeft).start;
    const to = at(moments.scrollLeft + moments.clientWidth).start + MOMENT_SECONDS;
    const pixel = 1 / overview.clientWidth;
    for (const { modality, start, end } of candidates) {
      const lane = Object.keys(LANES).indexOf(modality);
      context.fillRect(start / seconds, 0.14 + lane * 0.26, Math.max((end - start) / seconds, 2 * pixel), 0.2);
    }
    context.globalAlpha = 0.15;
    context.fillRect(from / seconds, 0, Math.max((to - from) / seconds, 4 * pixel), 1);
  }

  function goTo({ buttons, offsetX }) {
    if (!buttons) return;
    const time = (offsetX / overview.clientWidth) * seconds;
    const { node } = columns.findLast(({ start }) => start <= time) ?? columns[0];
    moments.scrollLeft = node.offsetLeft - moments.clientWidth / 2;
  }

  overview.addEventListener("pointerdown", goTo);
  overview.addEventListener("pointermove", goTo);
  moments.addEventListener("scroll", drawOverview);
  new ResizeObserver(drawOverview).observe(overview);
}
