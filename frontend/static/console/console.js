// What every console page can do: copy, confirm, play a voice and keep itself current.

import { keepLive } from "./live.js";

const voice = new Audio();
let playing = null;

function play(button) {
  voice.pause();
  playing?.setAttribute("aria-pressed", "false");
  playing = playing === button ? null : button;
  if (!playing) return;
  playing.setAttribute("aria-pressed", "true");
  voice.src = playing.dataset.play;
  voice.play();
}

voice.addEventListener("ended", () => play(playing));

async function copy(button) {
  const field = button.previousElementSibling;
  field.select();
  // The clipboard API is missing over plain HTTP, as on a lab's own network.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
}

function adapt(button) {
  const field = document.getElementById(button.dataset.adapt);
  field.value ||= field.placeholder;
  field.focus();
  button.parentElement.remove();
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-play]")) play(target);
  if (target.matches("[data-copy]")) copy(target);
  if (target.matches("[data-adapt]")) adapt(target);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  const dialog = document.getElementById("confirmation");
  if (!form.dataset.confirm || dialog.returnValue) return;
  event.preventDefault();
  dialog.querySelector("p").textContent = form.dataset.confirm;
  dialog.querySelector(".danger").textContent = event.submitter.textContent;
  dialog.onclose = () => {
    if (dialog.returnValue) form.requestSubmit(event.submitter);
    dialog.returnValue = "";
  };
  dialog.showModal();
});

for (const form of document.querySelectorAll("[data-unsaved]")) {
  let edited = false;
  form.addEventListener("input", () => (edited = true));
  form.addEventListener("submit", () => (edited = false));
  addEventListener("beforeunload", (event) => edited && event.preventDefault());
}

// Keyboards must be able to scroll a table that is wider than the screen.
for (const table of document.querySelectorAll(".table")) {
  if (table.scrollWidth > table.clientWidth) table.tabIndex = 0;
}

const current = document.querySelector(".sections [aria-current]");
if (current) current.parentElement.scrollLeft = current.offsetLeft - innerWidth / 3;

keepLive();
