// A ranking in the making. Every change is written down at once, so a reload loses no click.
import { memory } from "./shell.js";

export class Draft {
  #batch;
  #start;

  constructor(batch) {
    this.#batch = batch;
    this.keys = batch.items.map((item) => item.key);
    const saved = memory.read(this.#name) ?? { likes: [], heard: [], elapsed: 0 };
    // Staff may have erased a card since.
    this.likes = saved.likes.filter(({ key }) => this.keys.includes(key)).slice(0, this.keys.length - 1);
    this.heard = new Set(saved.heard);
    this.#start = performance.now() - saved.elapsed;
  }

  get #name() {
    return `batch:${this.#batch.id}`;
  }

  get #elapsed() {
    return Math.round(performance.now() - this.#start);
  }

  get unheard() {
    return this.#batch.items.filter((item) => item.voice && !this.heard.has(item.key)).map((item) => item.key);
  }

  get complete() {
    return this.likes.length === this.keys.length - 1;
  }

  /** The keys ranked so far, best first. The last card ranks itself. */
  get order() {
    const liked = this.likes.map(({ key }) => key);
    return this.complete ? [...liked, this.keys.find((key) => !liked.includes(key))] : liked;
  }

  like(key) {
    if (this.unheard.length || this.order.includes(key)) return false;
    this.likes.push({ key, time: this.#elapsed });
    this.#save();
    return true;
  }

  /** Gives the key that is no longer liked, if there was one. */
  undo() {
    const undone = this.likes.pop();
    this.#save();
    return undone?.key;
  }

  hear(key) {
    this.heard.add(key);
    this.#save();
  }

  /** The request that stores the ranking. The outbox forgets the `draft` once it has taken that over. */
  get answer() {
    const times = this.likes.map(({ time }) => time);
    const body = { order: this.order, times: [...times, times.at(-1)] };
    return { method: "PUT", url: `/api/v1/batches/${this.#batch.id}/ranking/`, body, draft: this.#name };
  }

  #save() {
    memory.write(this.#name, { likes: this.likes, heard: [...this.heard], elapsed: this.#elapsed });
  }
}
