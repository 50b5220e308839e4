// An attention check: the rater is told which of several shapes to like.
import { byId, letterAt, onKey, say, show } from "./shell.js";

const buttons = new Map();

/** Resolves to the request that stores the answer. */
export function askCheck({ number, target, shapes }) {
  return new Promise((resolve) => {
    const cards = shapes.map((shape, position) => {
      const card = byId("shape").content.firstElementChild.cloneNode(true);
      const button = card.querySelector("button");
      card.querySelector("use").setAttribute("href", `#${shape}`);
      button.setAttribute("aria-label", say("like", { card: say(shape) }));
      button.querySelector("kbd").textContent = letterAt(position);
      button.onclick = () => resolve({ method: "PUT", url: `/api/v1/checks/${number}/`, body: { shape } });
      buttons.set(letterAt(position), button);
      return card;
    });
    byId("shapes").replaceChildren(...cards);
    byId("check-text").textContent = say("check", { shape: say(target) });
    show("check");
    byId("check-text").focus();
  });
}

onKey("check", (key) => buttons.get(key)?.click());
