// An annotator's answers on their way to the server. A stored label never changes, so undo works on the
// newest few, which are held back here; once sealed, an answer is sent until it is stored.
import { memory } from "./shell.js";

const UNDO_STEPS = 3;
const given = memory.read("answers") ?? [];
const save = () => memory.write("answers", given);

export const count = () => given.length;
export const has = (ask) => given.some((answer) => answer.ask.id === ask.id);
export const asks = () => given.map((answer) => answer.ask);
export const undoable = () => (given.at(-1)?.sealed ? undefined : given.at(-1));
export const due = () => (given[0]?.sealed ? given[0] : undefined);

export function add(ask, value, milliseconds) {
  given.push({ ask, value, milliseconds });
  seal(UNDO_STEPS);
}

/** Gives the question whose answer was taken back, if there was one. */
export function undo() {
  const undone = undoable() && given.pop();
  save();
  return undone?.ask;
}

export function seal(exceptNewest = 0) {
  for (const answer of given.slice(0, Math.max(given.length - exceptNewest, 0))) answer.sealed = true;
  save();
}

export const sealed = () => given.filter((answer) => answer.sealed);

export function markStored() {
  given.shift();
  save();
}

export function requestFor({ ask, value, milliseconds }) {
  return { method: "PUT", url: `/api/v1/asks/${ask.id}/label/`, body: { value, milliseconds } };
}
