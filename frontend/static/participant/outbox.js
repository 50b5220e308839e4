// An answer stays in the browser until the server has said that it is stored.
import { byId, memory, toast } from "./shell.js";
import { call, Refused } from "./transport.js";

/** Sends what an earlier page could not, and gives the server's reply to it. */
export async function resend(onTrouble) {
  const answer = memory.read("outbox");
  return answer && send(answer, onTrouble);
}

/** Gives the server's reply, or null if it refused the answer. */
export async function send(answer, onTrouble) {
  memory.write("outbox", answer);
  // Finishing clears the browser, and this answer with it.
  byId("finish").disabled = true;
  const reply = await call(answer, onTrouble).catch((error) => {
    if (!(error instanceof Refused) || error.status === 401) throw error;
    toast("refused");
    return null;
  });
  memory.remove("outbox");
  byId("finish").disabled = false;
  return reply;
}
