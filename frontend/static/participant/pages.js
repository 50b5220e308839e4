// Small conveniences for every participant page.
import { forget } from "./memory.js";

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // The newer clipboard API is missing on plain HTTP, which is how a lab's own network serves this.
    if (document.execCommand("copy")) button.textContent = button.dataset.copied;
  });
}

for (const { dataset } of document.querySelectorAll("[data-forget]")) {
  if (dataset.forget) forget(dataset.forget);
}

// A double click must not spend a single-use link on a page that the browser then throws away.
let lastPosted = -Infinity;
addEventListener("submit", (event) => {
  if (event.target.method !== "post" || event.submitter?.formMethod === "dialog") return;
  if (event.timeStamp - lastPosted < 5000) event.preventDefault();
  else lastPosted = event.timeStamp;
});

// On a shared computer, Back must not bring the last person's page out of the browser's memory.
addEventListener("pagehide", (event) => {
  if (event.persisted) document.body.replaceChildren();
});
addEventListener("pageshow", (event) => {
  if (event.persisted) location.replace(location.href);
});
