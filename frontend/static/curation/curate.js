// The curation page: pick a face, an outfit and a voice, adjust them, and accept them as one instance.

import { refresh } from "../console/live.js";
import { post } from "../console/sending.js";
import { cropEditor, cutEditor } from "./editors.js";
import { LANES, showTimeline } from "./timeline.js";

const byId = (id) => document.getElementById(id);
const form = byId("curation");
const accept = form.querySelector(".accept button");
const footage = byId("footage");
const { api, seconds, longestCut } = form.dataset;
const candidates = new Map();
const chosen = new Map();
const prompts = Object.fromEntries(Object.keys(LANES).map((lane) => [lane, byId(lane).querySelector(".stage p")]));

function complain(text) {
  [byId("refusal").textContent, byId("refusal").hidden] = [text, !text];
}

function describe(lane) {
  byId(lane).querySelector("legend span").textContent = chosen.get(lane)?.editor.caption() ?? "";
  byId(lane).querySelector("[data-clear]").hidden = !chosen.has(lane);
  accept.disabled = !chosen.size;
}

function choose(candidate) {
  const lane = candidate.modality;
  const [stage, changed] = [byId(lane).querySelector(".stage"), () => describe(lane)];
  chosen.get(lane)?.editor.close();
  const editor =
    lane === "voice"
      ? cutEditor(stage, candidate, Number(longestCut), changed, complain)
      : cropEditor(stage, candidate, LANES[lane].toLowerCase(), changed);
  chosen.set(lane, { candidate, editor });
  describe(lane);
  if (!footage.hidden) footage.currentTime = lane === "voice" ? candidate.start : candidate.time;
}

function clear(lane) {
  chosen.get(lane)?.editor.close();
  chosen.delete(lane);
  for (const input of form.querySelectorAll(`[name=${lane}]:checked`)) input.checked = false;
  byId(lane).querySelector(".stage").replaceChildren(prompts[lane]);
  describe(lane);
}

function markUsed() {
  for (const { dataset } of byId("picks").querySelectorAll("[data-used]")) {
    for (const id of dataset.used.trim().split(" ")) {
      form.querySelector(`.tile [value="${id}"]`)?.parentElement.setAttribute("data-used-by", dataset.name);
    }
  }
}

form.addEventListener("change", ({ target }) => target.type === "radio" && choose(candidates.get(target.value)));
form.addEventListener("click", ({ target }) => target.matches("[data-clear]") && clear(target.parentElement.id));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { name, group, person } = Object.fromEntries(new FormData(form));
  const choices = [...chosen].map(([lane, { candidate, editor }]) => [lane, { candidate: candidate.id, edges: editor.edges }]);
  accept.disabled = true;
  complain("");
  try {
    await post(`${api}picks/`, { name, group, person, choices: Object.fromEntries(choices) });
    form.querySelector(".tile :checked").focus({ preventScroll: true });
    Object.keys(LANES).forEach(clear);
    form.elements.name.value = form.elements.person.value = "";
    await refresh();
    form.elements.name.value ||= byId("picks").dataset.nextName;
    markUsed();
  } catch (error) {
    complain(error.message);
  }
  accept.disabled = !chosen.size;
});

byId("footage-file").addEventListener("change", ({ target }) => {
  if (!target.files.length) return;
  URL.revokeObjectURL(footage.src);
  [footage.src, footage.hidden] = [URL.createObjectURL(target.files[0]), false];
});
footage.addEventListener("error", () => {
  footage.hidden = true;
  complain("This browser cannot play that file. Open it in a player, and go by the times shown here.");
});

for (let next = `${api}candidates/?page_size=1000`; next; ) {
  const response = await fetch(next).catch(() => null);
  if (!response?.ok) {
    complain("The candidates could not be loaded. Reload the page.");
    break;
  }
  const page = await response.json();
  for (const one of page.results) candidates.set(String(one.id), { ...one, address: `${api}candidates/${one.id}/` });
  next = page.next && `${api}candidates/${new URL(page.next).search}`;
}
if (candidates.size) showTimeline(byId("moments"), byId("overview"), [...candidates.values()], Number(seconds));
markUsed();
