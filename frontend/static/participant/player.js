// One audio element for the whole page: one voice at a time, and iOS lets it play on after the first tap.
import { toast } from "./shell.js";

const audio = new Audio();
let current = null;

function end(heard) {
  const ended = current;
  current = null;
  audio.pause();
  ended?.button.style.removeProperty("--played");
  ended?.button.querySelector("use").setAttribute("href", "#play");
  ended?.resolve(heard);
}

export const stop = () => end(false);

/**
 * Plays a voice and shows that on its button. Resolves to whether it was heard to the end. `onTime` is told
 * the seconds played. A browser may refuse to play what was `unasked` for, and that is no fault.
 */
export function play(src, button, { onTime, unasked } = {}) {
  stop();
  return new Promise((resolve) => {
    const own = (current = { button, resolve, onTime });
    button.querySelector("use").setAttribute("href", "#stop");
    audio.src = src;
    audio.play().catch(() => current === own && (unasked ? stop() : fail()));
    const draw = () => {
      if (current !== own) return;
      button.style.setProperty("--played", audio.currentTime / audio.duration || 0);
      requestAnimationFrame(draw);
    };
    draw();
  });
}

function fail() {
  stop();
  toast("silent");
}

audio.addEventListener("ended", () => audio.ended && end(true));
audio.addEventListener("timeupdate", () => current?.onTime?.(audio.currentTime));
audio.addEventListener("error", () => current && fail());
// A call came in, or the headphones came out.
audio.addEventListener("pause", () => audio.paused && !audio.ended && stop());
