// The ranker's cycle: fetch a batch, load its media, ask, send. The following batch loads while the rater
// ranks and is shown as they send, so they wait neither for the server nor for the media.
import { loadAll, releaseAllBut } from "./media.js";
import * as player from "./player.js";
import { byId, memory, session, showLoaded, showPause, showProgress, toast } from "./shell.js";
import { backOff, call, deliver, POLLING, tryOnce, whileKnown } from "./transport.js";

const offline = () => showPause("offline");
const mediaOf = (batch) => batch.items.flatMap((item) => [item.face, item.dressing, item.voice]).filter(Boolean);
const asksTheSame = (one, other) => !other?.check && JSON.stringify(one.batch) === JSON.stringify(other?.batch);

let ask;
// The last answer's way to the server.
let delivery;

/**
 * Runs until there is no more work. `asking(turn, files, onBegun)` resolves to the request that stores the
 * answer, and calls `onBegun` when the rater has set to work.
 */
export function run(asking) {
  ask = asking;
  whileKnown(session.preview ? preview : work);
}

async function work() {
  const unsent = memory.read("outbox");
  let shown = await open(unsent && (await sendAndWait(unsent)));
  while (shown) {
    const answer = await shown.answer;
    shown = await (shown.following ? sendAndGoOn(answer, shown.following) : sendAndWait(answer).then(open));
  }
}

/** Puts this turn on show, or else the first that has a batch whose media loads. Null if there is no more. */
async function open(turn) {
  for (let failures = 0; ; ) {
    turn ??= await call({ method: "POST", url: "/api/v1/batches/" }, offline);
    showProgress(turn.progress);
    if (turn.reason === "done") {
      byId("finish-form").submit();
      return null;
    }
    const files = turn.batch && (await prepare(turn.batch, failures));
    if (files) return present({ turn, files });
    showPause(turn.reason ?? "media");
    await backOff(turn.reason ? POLLING : failures++);
    // Asking again renews the lease, and drops anything that staff have erased meanwhile.
    turn = null;
  }
}

function present({ turn, files }) {
  const shown = { following: null };
  // Not sooner, so that somebody who only looks in holds no second batch.
  const begun = new Promise((onBegun) => (shown.answer = ask(turn, files, onBegun)));
  begun.then(async () => (shown.following = await loadFollowing(turn.batch)));
  return shown;
}

/** A head start only: whatever fails here is asked for again once the answer is stored. */
async function loadFollowing(batch) {
  await Promise.allSettled([delivery]);
  const [, turn] = await tryOnce({ method: "POST", url: `/api/v1/batches/${batch.id}/following/` });
  const files = turn?.batch && (await loadAll(mediaOf(turn.batch)));
  return files && !turn.check ? { turn, files } : null;
}

function sendAndWait(answer) {
  showPause("sending");
  return send(answer, offline);
}

async function sendAndGoOn(answer, following) {
  let answered = false;
  const sending = send(answer, () => (answered ? offline() : toast("offline")));
  showProgress(following.turn.progress);
  const shown = present(following);
  releaseAllBut(mediaOf(following.turn.batch));
  shown.answer.then(() => {
    answered = true;
    showPause("sending");
  });
  const turn = await sending;
  if (answered || asksTheSame(following.turn, turn)) return shown;
  // Staff have paused the study or erased a card, or the rater went on in another window.
  player.stop();
  showPause("loading");
  return open(turn);
}

/** The answer stays in the browser until the server has said that it is stored. */
async function send(answer, onTrouble) {
  memory.write("outbox", answer);
  if (answer.draft) memory.remove(answer.draft);
  // Finishing clears the browser, and this answer with it.
  byId("finish").disabled = true;
  const reply = await (delivery = deliver(answer, onTrouble));
  memory.remove("outbox");
  byId("finish").disabled = false;
  return reply;
}

async function preview() {
  showProgress(session.preview.progress);
  let files;
  for (let failures = 0; !(files = await prepare(session.preview.batch, failures)); failures++) {
    showPause("media");
    await backOff(failures);
  }
  await ask(session.preview, files, () => {});
  byId("preview-next").click();
}

function prepare(batch, failures) {
  if (!failures) showPause("loading");
  releaseAllBut(mediaOf(batch));
  return loadAll(mediaOf(batch), showLoaded);
}
