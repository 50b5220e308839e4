// Adjusting one candidate: a crop of its picture, or a cut of its sound.

import { clock, element, unitCanvas } from "./elements.js";
import { adjustableFrame } from "./frame.js";

const SMALLEST_CROP_PIXELS = 32;
const SHORTEST_CUT_SECONDS = 1;
const BARS = 110;

/** Each editor gives its `edges`, a `caption()`, and `close()`. */
export function cropEditor(stage, { address, proposal, extent, time }, name, onChange) {
  const edges = [...proposal];
  const picture = element("img", { src: `${address}file/`, alt: "", draggable: false });
  const frame = adjustableFrame({ edges, extent, least: SMALLEST_CROP_PIXELS, label: `Crop of the ${name}`, onChange });
  const still = element("div", { class: "still" }, picture, frame);
  still.style.setProperty("--ratio", (extent[2] - extent[0]) / (extent[3] - extent[1]));
  stage.replaceChildren(still);
  const caption = () => `${clock(time)} · ${Math.round(edges[2] - edges[0])} × ${Math.round(edges[3] - edges[1])}`;
  return { edges, caption, close() {} };
}

function drawWave(canvas, samples) {
  const width = Math.floor(samples.length / BARS);
  const peaks = Array.from({ length: BARS }, (_, bar) =>
    samples.subarray(bar * width, (bar + 1) * width).reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0),
  );
  const context = unitCanvas(canvas);
  const loudest = Math.max(...peaks);
  peaks.forEach((peak, bar) => {
    const height = Math.max((0.9 * peak) / loudest, 0.01);
    context.fillRect(bar / BARS, (1 - height) / 2, 0.6 / BARS, height);
  });
}

let speaker;

export function cutEditor(stage, { address, proposal, extent }, longest, onChange, onError) {
  speaker ??= new AudioContext();
  const edges = [proposal[0], Math.min(proposal[1], proposal[0] + longest)];
  const canvas = element("canvas");
  const frame = adjustableFrame({ edges, extent, least: SHORTEST_CUT_SECONDS, most: longest, label: "Cut of the voice", onChange });
  const button = element("button", { type: "button", class: "play", "aria-label": "Play the cut", "aria-pressed": false });
  stage.replaceChildren(element("div", { class: "wave" }, canvas, frame), button);

  const loading = fetch(`${address}file/`)
    .then((response) => response.arrayBuffer())
    .then((data) => speaker.decodeAudioData(data));
  let playing = null;
  let closed = false;

  function play(buffer) {
    speaker.resume();
    playing = new AudioBufferSourceNode(speaker, { buffer });
    playing.connect(speaker.destination);
    playing.onended = () => {
      playing = null;
      button.setAttribute("aria-pressed", false);
    };
    playing.start(0, Math.max(edges[0] - extent[0], 0), edges[1] - edges[0]);
    button.setAttribute("aria-pressed", true);
  }

  loading.then(
    (buffer) => {
      if (closed) return;
      drawWave(canvas, buffer.getChannelData(0));
      button.onclick = () => (playing ? playing.stop() : play(buffer));
      play(buffer);
    },
    () => onError("This voice could not be loaded. Pick it again, or reload the page."),
  );
  return {
    edges,
    caption: () => `${clock(edges[0], 1)} · ${(edges[1] - edges[0]).toFixed(1)} s`,
    close() {
      closed = true;
      playing?.stop();
    },
  };
}
