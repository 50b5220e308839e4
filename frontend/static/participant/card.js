// One card: an instance's pictures and voice, its Like button, and its place once it has one.
import { picture } from "./media.js";
import { byId, letterAt, say } from "./shell.js";

export class Card {
  constructor(item, position, files) {
    this.key = item.key;
    this.letter = letterAt(position);
    this.sound = files.get(item.voice);
    this.element = byId("card").content.firstElementChild.cloneNode(true);
    this.element.dataset.key = item.key;
    const names = { card: this.letter };
    for (const part of this.element.querySelectorAll("[data-modality]")) {
      const { modality } = part.dataset;
      if (!item[modality]) part.remove();
      else if (modality !== "voice") {
        part.append(picture(files.get(item[modality]), say(modality, names)));
        part.setAttribute("aria-label", say("enlarge", { picture: say(modality, names) }));
      }
    }
    this.voice = this.element.querySelector(".voice");
    this.voice?.setAttribute("data-letter", this.letter);
    this.like = this.element.querySelector(".like");
    this.like.setAttribute("aria-label", say("like", names));
    this.like.querySelector("kbd").textContent = this.letter;
  }

  /** `place` counts from 1, and is 0 while the card is still to be ranked. */
  show({ place, complete, heard, playing, locked }) {
    const { classList } = this.element;
    classList.toggle("liked", place > 0 && !complete);
    classList.toggle("was-heard", heard);
    classList.toggle("playing", playing);
    this.like.setAttribute("aria-disabled", locked);
    this.voice?.setAttribute("aria-label", say(playing ? "stop" : heard ? "replay" : "play", { card: this.letter }));
    const [seen, spoken] = this.element.querySelector(".place").children;
    seen.textContent = place || "";
    spoken.textContent = place ? say("place", { card: this.letter, place }) : "";
  }
}
