// Talking to the server over a connection that may fail at any moment.
import { byId, session, showPause, toast } from "./shell.js";

const ANSWER_MS = 20_000;
const LONGEST_PAUSE_MS = 8000;
// The attempt whose pause suits asking whether work has come free.
export const POLLING = 4;

/** The server understood and said no, so asking again would not help. */
export class Refused extends Error {
  constructor(status) {
    super(`Refused with status ${status}`);
    this.status = status;
  }
}

export function request(url, options, patience) {
  const headers = { ...options.headers, ...(session.token && { Authorization: `Bearer ${session.token}` }) };
  return fetch(url, { ...options, headers, signal: AbortSignal.timeout(patience) });
}

/** Wait before the next attempt, but no longer than until the connection or the rater says "now". */
export function backOff(attempt) {
  // The jitter keeps a room full of raters from all coming back in the same instant.
  const milliseconds = Math.min(400 * 2 ** attempt, LONGEST_PAUSE_MS) * (0.75 + Math.random() / 2);
  const waiting = new AbortController();
  return new Promise((wake) => {
    setTimeout(wake, milliseconds);
    addEventListener("online", wake, { signal: waiting.signal });
    byId("retry").addEventListener("click", wake, { signal: waiting.signal });
  }).then(() => waiting.abort());
}

function optionsFor({ method, body }) {
  const headers = { "Content-Type": "application/json", "Accept-Language": document.documentElement.lang };
  return { method, headers, body: JSON.stringify(body) };
}

/** One attempt that outlives the page. If it fails, the answer is still in the browser for next time. */
export function sendInParting(answer) {
  request(answer.url, { ...optionsFor(answer), keepalive: true }, ANSWER_MS).catch(() => {});
}

/** The response and its JSON, or neither: a proxy or a wireless sign-in page may answer in the server's place. */
export function tryOnce(wanted) {
  return request(wanted.url, optionsFor(wanted), ANSWER_MS)
    .then(async (reply) => [reply, reply.status === 204 ? null : await reply.json()])
    .catch(() => []);
}

/** The API's answer, however many attempts that takes. `onTrouble` hears of each that failed. */
export async function call(wanted, onTrouble) {
  for (let attempt = 0; ; attempt++) {
    const [response, answer] = await tryOnce(wanted);
    if (response?.ok) return answer;
    if (answer?.problems && [400, 401, 404, 409].includes(response.status)) throw new Refused(response.status);
    onTrouble();
    await backOff(attempt);
  }
}

/** Stores an answer. Gives the server's reply, or null if it had none or refused the answer. */
export function deliver(answer, onTrouble) {
  return call(answer, onTrouble).catch((error) => {
    if (!(error instanceof Refused) || error.status === 401) throw error;
    toast("refused");
    return null;
  });
}

/** Runs the page's work, which ends early if the server no longer knows the rater. */
export function whileKnown(work) {
  return work().catch((error) => {
    if (!(error instanceof Refused)) throw error;
    showPause("gone");
  });
}
