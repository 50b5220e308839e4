// The rater's cycle, for ranking and labelling alike: fetch work, load its media, ask, send.
import { loadAll, releaseAllBut } from "./media.js";
import { resend, send } from "./outbox.js";
import { byId, session, showPause, showProgress } from "./shell.js";
import { backOff, call, Refused } from "./transport.js";

const WAIT_STEP = 4;
const offline = () => showPause("offline");

/**
 * Runs until there is no more work. The activity has `url`, which hands out turns; `mediaOf(turn)`;
 * and `ask(turn, files)`, which resolves to the request that stores the answer.
 */
export async function run(activity) {
  try {
    await (session.preview ? preview(activity) : work(activity));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    showPause("gone");
  }
}

async function work(activity) {
  let turn = await resend(offline);
  for (let failures = 0; ; ) {
    turn ??= await call({ method: "POST", url: activity.url }, offline);
    showProgress(turn.progress);
    if (turn.reason === "done") return byId("finish-form").submit();
    const files = turn.reason ? null : await prepare(activity, turn, failures);
    if (files) {
      failures = 0;
      const answer = await activity.ask(turn, files);
      showPause("sending");
      turn = await send(answer, offline);
    } else {
      showPause(turn.reason ?? "media");
      await backOff(turn.reason ? WAIT_STEP : failures++);
      // Asking again renews the lease, and drops anything that staff have erased meanwhile.
      turn = null;
    }
  }
}

async function preview(activity) {
  showProgress(session.preview.progress);
  const files = await prepare(activity, session.preview, 0);
  if (!files) return showPause("media");
  await activity.ask(session.preview, files);
  byId("preview-next").click();
}

function prepare(activity, turn, failures) {
  if (!failures) showPause("loading");
  const urls = activity.mediaOf(turn);
  releaseAllBut(urls);
  return loadAll(urls);
}
