// What an annotator sees: one stimulus beside its question, the options and their examples.
import { picture } from "./media.js";
import * as player from "./player.js";
import { byId, enlarge, letterAt, onKey, say, setText, show, urge } from "./shell.js";

// Enough of a voice to rule out a blind answer, without making every answer wait for the whole clip.
const HEARD_SECONDS = 2;
const buttons = new Map();
let ask, source, heard, hint, onAnswer;
let resting = false;
let sounding = null;

export const listen = (handler) => (onAnswer = handler);
export const mediaOf = ({ media, values }) => [media, ...values.map((v) => v.picture ?? v.sound)].filter(Boolean);
export const textOf = (asked, name) => asked.values.find((value) => value.name === name)?.text ?? say("cant-tell");

export function present(next, files, nextHint) {
  const changed = ask?.attribute !== next.attribute;
  const hadFocus = byId("stage").hidden || byId("options").contains(document.activeElement);
  const isVoice = next.modality === "voice";
  [ask, source, heard, hint, resting] = [next, files.get(next.media), !isVoice, nextHint, false];
  player.stop();
  byId("voice").hidden = !isVoice;
  byId("picture").hidden = isVoice;
  if (!isVoice) {
    byId("picture").replaceChildren(picture(source, say(ask.modality)));
    byId("picture").setAttribute("aria-label", say("enlarge", { picture: say(ask.modality) }));
  }
  // The examples' files may have been released while the page was waiting.
  if (changed || byId("stage").hidden) showOptions(files);
  for (const button of buttons.values()) button.classList.remove("chosen");
  const wasHidden = byId("stage").hidden;
  render();
  show("stage");
  if (hadFocus && (changed || wasHidden)) byId("asked").focus({ preventScroll: true });
  if (isVoice) playVoice(true);
}

/** Keeps the last answer on show while there is nothing to follow it. */
export function rest(name) {
  [resting, hint] = [true, say("last")];
  for (const button of buttons.values()) button.classList.toggle("chosen", button.answer === name);
  render();
}

export const allowUndo = (allowed) => byId("undo").setAttribute("aria-disabled", !allowed);
export const silence = player.stop;

function showOptions(files) {
  buttons.clear();
  buttons.set("0", Object.assign(byId("cant-tell"), { answer: null }));
  const options = ask.values.map((value, position) => {
    const option = byId("option").content.firstElementChild.cloneNode(true);
    const [button, example] = option.children;
    const key = position < 9 ? String(position + 1) : letterAt(position - 9);
    button.querySelector("span").textContent = value.text;
    button.querySelector("kbd").textContent = key;
    if (value.picture) button.prepend(picture(files.get(value.picture), ""));
    example.hidden = !value.sound;
    example.setAttribute("aria-label", say("example", { value: value.text }));
    example.onclick = () => toggle(files.get(value.sound), example);
    buttons.set(key, Object.assign(button, { answer: value.name }));
    return option;
  });
  for (const button of buttons.values()) button.onclick = () => choose(button.answer);
  byId("options").replaceChildren(...options);
  byId("options").style.setProperty("--columns", options.length > 4 ? Math.min(Math.ceil(options.length / 2), 4) : options.length);
  byId("asked").textContent = ask.question;
  // A new question is easy to miss in a run of quick answers.
  byId("asked").classList.remove("fresh");
  requestAnimationFrame(() => byId("asked").classList.add("fresh"));
}

function render() {
  for (const button of buttons.values()) button.setAttribute("aria-disabled", !heard || resting);
  setText(byId("hint"), heard ? hint : say("listen"));
}

function choose(name) {
  if (!heard) urge();
  else if (!resting) onAnswer(name);
}

async function toggle(src, button, options) {
  if (sounding?.button === button && !options?.unasked) return player.stop();
  const own = (sounding = { button });
  const ended = await player.play(src, button, options);
  if (sounding === own) sounding = null;
  return ended;
}

async function playVoice(unasked) {
  const own = ask;
  const hear = () => {
    heard ||= ask === own;
    render();
  };
  if (await toggle(source, byId("voice"), { unasked, onTime: (seconds) => seconds >= HEARD_SECONDS && hear() })) hear();
}

const examine = () => (ask.modality === "voice" ? playVoice(false) : enlarge(byId("picture").children));

byId("picture").addEventListener("click", examine);
byId("voice").addEventListener("click", examine);

onKey("stage", (key) => {
  if (buttons.has(key)) choose(buttons.get(key).answer);
  else if (key === "Backspace") byId("undo").click();
  else if (key === "Enter") examine();
  else return false;
  return true;
});
