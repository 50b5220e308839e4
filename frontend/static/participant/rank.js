// The ranking page: like one card after another, look the order over, send it.
import { Card } from "./card.js";
import { askCheck } from "./check.js";
import { run } from "./cycle.js";
import { Draft } from "./draft.js";
import * as player from "./player.js";
import { byId, enlarge, onKey, say, setText, show, urge } from "./shell.js";

const list = byId("cards");
let cards, draft, submit, onBegun;
// The cards still to be played, the sounding one first.
let queue = [];

const cardOf = (key) => cards.find((card) => card.key === key);
const rowsFor = (count) => (count <= 5 ? 1 : count <= 14 ? 2 : 3);
const unranked = () => cards.filter((card) => !draft.order.includes(card.key));

function ask({ batch }, files, begin) {
  [draft, onBegun] = [new Draft(batch), begin];
  cards = batch.items.map((item, position) => new Card(item, position, files));
  list.dataset.task = batch.task;
  list.style.setProperty("--columns", Math.ceil(cards.length / rowsFor(cards.length)));
  arrange();
  render();
  show("stage");
  scrollTo(0, 0);
  byId(draft.complete ? "send" : "question").focus({ preventScroll: true });
  return new Promise((resolve) => (submit = resolve));
}

function arrange() {
  list.replaceChildren(...(draft.complete ? draft.order.map(cardOf) : cards).map((card) => card.element));
}

function render() {
  const { order, complete, unheard } = draft;
  if (order.length || draft.heard.size) onBegun();
  for (const card of cards) {
    const place = order.indexOf(card.key) + 1;
    const heard = draft.heard.has(card.key);
    card.show({ place, complete, heard, playing: card === queue[0], locked: unheard.length > 0 });
  }
  list.classList.toggle("review", complete);
  byId("undo").setAttribute("aria-disabled", !order.length);
  byId("send").hidden = !complete;

  const playAll = byId("play-all");
  playAll.hidden = complete || !cards[0].voice;
  playAll.classList.toggle("primary", unheard.length > 0 && !queue.length);
  playAll.querySelector("use").setAttribute("href", queue.length ? "#stop" : "#play");
  playAll.querySelector("span").textContent = say(queue.length ? "stop" : "play-all");

  const step = unheard.length ? "listen" : complete ? "review" : order.length ? "next" : "first";
  const total = cards.length;
  setText(byId("hint"), say(step, { total, heard: total - unheard.length, left: total - order.length }));
}

function like(card) {
  const hadFocus = card.element.contains(document.activeElement);
  if (!draft.like(card.key)) return draft.unheard.length && urgeToListen();
  if (queue[0] === card || draft.complete) silence();
  queue = queue.filter((waiting) => waiting !== card);
  if (draft.complete) arrange();
  render();
  if (draft.complete) {
    scrollTo(0, 0);
    byId("send").focus({ preventScroll: true });
  } else if (hadFocus) {
    const left = unranked();
    (left.find((other) => other.letter > card.letter) ?? left.at(-1)).like.focus({ preventScroll: true });
  }
}

function urgeToListen() {
  urge();
  byId("play-all").focus();
}

function undo() {
  const wasComplete = draft.complete;
  const key = draft.undo();
  if (wasComplete) {
    silence();
    arrange();
  }
  render();
  // The button that had the focus may be gone.
  if (wasComplete && document.activeElement !== byId("undo")) byId("question").focus({ preventScroll: true });
  cardOf(key)?.element.scrollIntoView({ block: "nearest" });
}

function silence() {
  queue = [];
  player.stop();
}

async function playQueue() {
  const card = queue[0];
  render();
  if (!card) return;
  card.element.scrollIntoView({ block: "nearest" });
  const heard = await player.play(card.sound, card.voice);
  if (queue[0] !== card) return;
  if (heard) draft.hear(card.key);
  queue = heard ? queue.slice(1) : [];
  playQueue();
}

function playOrStop(wanted, stopping) {
  silence();
  if (!stopping) queue = wanted;
  playQueue();
}

const play = (card) => playOrStop([card], queue[0] === card);
const playAll = () => playOrStop(draft.unheard.length ? draft.unheard.map(cardOf) : unranked(), queue.length);
const look = (card) => enlarge(card.element.querySelectorAll("img"));

function send() {
  silence();
  submit(draft.answer);
}

list.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (!button) return;
  const card = cardOf(button.closest(".card").dataset.key);
  ({ like, play, enlarge: look })[button.dataset.action](card);
});
byId("undo").addEventListener("click", undo);
byId("play-all").addEventListener("click", playAll);
byId("send").addEventListener("click", send);

onKey("stage", (key, { shiftKey }) => {
  const card = cards.find(({ letter }) => letter === key);
  if (card && !shiftKey) like(card);
  else if (card && (draft.complete || unranked().includes(card))) (card.voice ? play : look)(card);
  else if (key === "Backspace") undo();
  else if (key === "Enter" && draft.complete) send();
  else if (key === "Enter" && cards[0].voice) playAll();
  else return false;
  return true;
});

run((turn, files, begin) => (turn.check ? askCheck(turn.check) : ask(turn, files, begin)));
