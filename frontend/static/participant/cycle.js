// The ranker's cycle: fetch a batch, load its media, ask, send.
import { loadAll, releaseAllBut } from "./media.js";
import { byId, memory, session, showPause, showProgress } from "./shell.js";
import { backOff, call, deliver, POLLING, whileKnown } from "./transport.js";

const offline = () => showPause("offline");

/** Runs until there is no more work. `ask(turn, files)` resolves to the request that stores the answer. */
export const run = (ask) => whileKnown(() => (session.preview ? preview(ask) : work(ask)));

async function work(ask) {
  const unsent = memory.read("outbox");
  let turn = unsent && (await send(unsent));
  for (let failures = 0; ; ) {
    turn ??= await call({ method: "POST", url: "/api/v1/batches/" }, offline);
    showProgress(turn.progress);
    if (turn.reason === "done") return byId("finish-form").submit();
    const files = turn.batch && (await prepare(turn.batch, failures));
    if (files) {
      failures = 0;
      turn = await send(await ask(turn, files));
    } else {
      showPause(turn.reason ?? "media");
      await backOff(turn.reason ? POLLING : failures++);
      // Asking again renews the lease, and drops anything that staff have erased meanwhile.
      turn = null;
    }
  }
}

/** The answer stays in the browser until the server has said that it is stored. */
async function send(answer) {
  memory.write("outbox", answer);
  showPause("sending");
  // Finishing clears the browser, and this answer with it.
  byId("finish").disabled = true;
  const reply = await deliver(answer, offline);
  memory.remove("outbox");
  byId("finish").disabled = false;
  return reply;
}

async function preview(ask) {
  showProgress(session.preview.progress);
  let files;
  for (let failures = 0; !(files = await prepare(session.preview.batch, failures)); failures++) {
    showPause("media");
    await backOff(failures);
  }
  await ask(session.preview, files);
  byId("preview-next").click();
}

function prepare(batch, failures) {
  if (!failures) showPause("loading");
  const urls = batch.items.flatMap((item) => [item.face, item.dressing, item.voice]).filter(Boolean);
  releaseAllBut(urls);
  return loadAll(urls);
}
