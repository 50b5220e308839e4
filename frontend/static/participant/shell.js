// The frame around the work: its words, progress, waiting screen, dialogs and keys.
import { memoryOf } from "./memory.js";

export const byId = (id) => document.getElementById(id);
export const session = JSON.parse(byId("session").textContent);
export const memory = memoryOf(session.rater);

/** A translated sentence from the template, with its {placeholders} filled in. */
export function say(word, values = {}) {
  const sentence = byId("words").content.querySelector(`[data-word="${word}"]`).textContent;
  return sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** Screen readers repeat a live region whenever it is written to. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showProgress({ done, total }) {
  Object.assign(byId("progress"), { max: Math.max(total, 1), value: done });
  setText(byId("progress-text"), say("progress", { number: Math.min(done + 1, total), total }));
}

export function showPause(reason) {
  show("pause");
  byId("pause").dataset.reason = reason;
  byId("loaded").hidden = true;
  byId("retry").hidden = reason !== "offline" && reason !== "media";
  setText(byId("pause-text"), say(reason));
}

export const showLoaded = (share) => Object.assign(byId("loaded"), { hidden: false, value: share });

/** Shows one of the stages, or the pause. */
export function show(id) {
  for (const part of document.querySelectorAll(".stage, .pause")) part.hidden = part.id !== id;
}

export const letterAt = (position) => String.fromCharCode("A".charCodeAt(0) + position);

/** Draws the eye to the hint, when the rater tried something that it says must wait. */
export const urge = () => byId("hint").classList.add("urgent");

let toastTimer;

export function toast(word) {
  setText(byId("toast"), say(word));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 8000);
}

export function enlarge(pictures) {
  byId("zoom-pictures").replaceChildren(...[...pictures].map((picture) => picture.cloneNode()));
  byId("zoom").showModal();
}

/** Calls `act(key, event)` for a key pressed while that stage is on show: a capital letter, a digit or a key's name. */
export function onKey(stage, act) {
  addEventListener("keydown", (event) => {
    if (byId(stage).hidden || document.querySelector("dialog[open]")) return;
    // A held key must not like card after card, or send an order unseen.
    if (event.repeat && event.key === "Enter") event.preventDefault();
    if (event.repeat || !byId("shortcuts").checked) return;
    if (event.key === "Enter" && event.target.closest("button, a")) return;
    const command = event.ctrlKey || event.metaKey;
    // Where a layout has other signs on a key, its place on the keyboard names it.
    const sign = /^[a-z\d]$/i.test(event.key) ? event.key : event.code.match(/^(?:Key|Digit)(.)$/)?.[1];
    const key = sign?.toUpperCase() ?? event.key;
    if (event.altKey || (command && key !== "Z")) return;
    if (act(key === "Z" ? "Backspace" : key, event)) event.preventDefault();
  });
}

for (const button of document.querySelectorAll("[data-open]")) {
  button.addEventListener("click", () => byId(button.dataset.open).showModal());
}
byId("hint").addEventListener("animationend", () => byId("hint").classList.remove("urgent"));
byId("zoom").addEventListener("click", () => byId("zoom").close());
showPause("loading");
