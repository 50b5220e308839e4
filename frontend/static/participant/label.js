// The labelling page. Answers go to the server in the background, so the next question never waits for it.
import * as answers from "./answers.js";
import * as desk from "./desk.js";
import { loadAll, releaseAllBut } from "./media.js";
import { byId, say, session, showPause, showProgress } from "./shell.js";
import { backOff, call, deliver, POLLING, sendInParting, whileKnown } from "./transport.js";

// How long an answer is held back for undo: with nothing to follow it, and when the annotator has paused.
const LAST_MS = 3000;
const IDLE_MS = 60_000;

let turn, sealing, shownAt;
// The question on the desk. It stays there even if the server no longer needs it, so that no key lands on
// a question that the annotator has not seen.
let shown = null;
// Questions whose answers were undone, which come before all others.
const undone = [];
let troubled = false;
let leaving = false;
let mediaFailures = 0;
let wake = () => {};

function ahead() {
  const held = turn.asks.map((ask) => ({ ...ask, ...turn.attributes[ask.attribute] }));
  return [...undone, ...held].filter((ask) => !answers.has(ask));
}

/** Bring the page up to date with the answers and the last turn. */
async function advance() {
  const last = answers.undoable();
  desk.allowUndo(last);
  showProgress({ ...turn.progress, done: turn.progress.done + answers.count() });
  const upcoming = leaving ? [] : ahead();
  releaseAllBut([...upcoming, ...answers.asks(), ...(shown ? [shown] : [])].flatMap(desk.mediaOf));
  const loading = upcoming.map((ask) => loadAll(desk.mediaOf(ask)));
  if (shown) return;
  if (!upcoming.length) return idle(last);

  const [next] = upcoming;
  const slow = setTimeout(() => shown || mediaFailures || showPause("loading"), 200);
  const files = await loading[0];
  clearTimeout(slow);
  if (shown || leaving || ahead()[0]?.id !== next.id) return;
  if (!files) {
    mediaFailures++;
    // Staff may have erased it, which the next turn will tell.
    undone.length = 0;
    showPause("media");
    return wake();
  }
  [shown, shownAt, mediaFailures] = [next, performance.now(), 0];
  desk.present(next, files, last ? say("answered", { value: desk.textOf(last.ask, last.value) }) : say("choose"));
}

function idle(last) {
  desk.silence();
  if (troubled) return showPause("offline");
  if (!last) return showPause(answers.count() ? "sending" : turn.reason === "wait" ? "wait" : "loading");
  if (!byId("stage").hidden) desk.rest(last.value);
  sealAfter(LAST_MS);
}

function sealAfter(milliseconds) {
  clearTimeout(sealing);
  sealing = setTimeout(sealAll, milliseconds);
}

function sealAll() {
  answers.seal();
  desk.allowUndo(false);
  wake();
}

function changed() {
  shown = null;
  sealAfter(IDLE_MS);
  wake();
  advance();
}

desk.listen((value) => {
  if (!shown) return;
  if (undone[0]?.id === shown.id) undone.shift();
  answers.add(shown, value, Math.round(performance.now() - shownAt));
  changed();
});

byId("undo").addEventListener("click", () => {
  const ask = answers.undo();
  if (!ask) return;
  undone.unshift(ask);
  changed();
});

byId("finish-form").addEventListener("submit", (event) => {
  if (event.submitter?.formMethod === "dialog" || !answers.count()) return;
  event.preventDefault();
  byId("leave").close();
  [leaving, shown] = [true, null];
  showPause(troubled ? "offline" : "sending");
  sealAll();
});

// The tab may never come back, so nothing is held back in it.
addEventListener("visibilitychange", () => {
  if (!document.hidden || session.preview) return;
  sealAll();
  answers.sealed().map(answers.requestFor).forEach(sendInParting);
});

function onTrouble() {
  troubled = true;
  if (!shown) showPause("offline");
}

const server = {
  ask: () => call({ method: "POST", url: "/api/v1/asks/" }, onTrouble),
  store: (answer) => deliver(answers.requestFor(answer), onTrouble),
};

const previewServer = {
  ask: async () => turn ?? session.preview,
  async store({ ask }) {
    const asks = turn.asks.filter(({ id }) => id !== ask.id);
    const progress = { ...turn.progress, done: turn.progress.done + 1 };
    return { ...turn, asks, progress, reason: asks.length ? undefined : "done" };
  },
};

/** One request at a time, so that the last turn is always the newest. */
async function exchange({ ask, store }) {
  for (;;) {
    const answer = answers.due();
    const reply = (answer && (await store(answer))) ?? (await ask());
    if (answer) answers.markStored();
    [turn, troubled] = [reply, false];
    const over = leaving || (turn.reason === "done" && !shown);
    if (over && !answers.count()) return byId("finish-form").submit();
    advance();
    await untilNeeded();
  }
}

/** Resolves when an answer is due, or when the page has nothing to show and should ask again. */
async function untilNeeded() {
  let pause = null;
  while (!answers.due()) {
    const stuck = !shown && (mediaFailures || (!ahead().length && !answers.count()));
    if (stuck) pause ??= backOff(mediaFailures ? mediaFailures - 1 : POLLING).then(() => true);
    const woken = new Promise((resolve) => (wake = resolve));
    if (await Promise.race([woken, pause ?? woken])) return;
  }
}

sealAfter(IDLE_MS);
whileKnown(() => exchange(session.preview ? previewServer : server));
