// Sends chosen or dropped videos, one after another.

import { refresh } from "../console/live.js";
import { send } from "../console/sending.js";

const uploader = document.getElementById("uploader");
const sending = document.getElementById("sending");
const failed = document.getElementById("sending-failed");

async function upload(files) {
  if (!sending.hidden || !uploader.reportValidity()) return;
  const bar = sending.querySelector("progress");
  const problems = [];
  [sending.hidden, failed.hidden] = [false, true];
  for (const file of files) {
    sending.querySelector("p").textContent = `Sending ${file.name}. Keep this page open.`;
    [bar.max, bar.value] = [file.size || 1, 0];
    const query = new URLSearchParams({ name: file.name, min_width: uploader.elements.min_width.value });
    await send(`${uploader.dataset.upload}?${query}`, file, (bytes) => (bar.value = bytes))
      .then(refresh)
      .catch((error) => problems.push(`${file.name}: ${error.message}`));
  }
  [sending.hidden, failed.hidden, failed.textContent] = [true, !problems.length, problems.join("\n")];
}

if (uploader) {
  uploader.addEventListener("submit", (event) => event.preventDefault());
  uploader.querySelector("[type=file]").addEventListener("change", ({ target }) => {
    upload([...target.files]);
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      uploader.classList.toggle("aimed", type === "dragover");
      if (type === "drop") upload([...event.dataTransfer.files]);
    });
  }
  addEventListener("beforeunload", (event) => sending.hidden || event.preventDefault());
}
