// Sends dropped or chosen files to an upload, then has them imported.

import { refresh } from "./live.js";
import { post, send } from "./sending.js";

const AT_ONCE = 4;
const MOST_FAILURES = 10;
const uploader = document.getElementById("uploader");
const sending = document.getElementById("sending");
const failed = document.getElementById("sending-failed");

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise((...done) => entry.file(...done)) }];
  const reader = entry.createReader();
  const found = [];
  // A folder's entries come a hundred at a time.
  for (let some; (some = await new Promise((...done) => reader.readEntries(...done))).length; ) {
    found.push(...(await Promise.all(some.map(filesUnder))).flat());
  }
  return found;
}

async function sendAll(address, items) {
  const bar = sending.querySelector("progress");
  const waiting = [...items];
  const problems = [];
  let count = 0;
  bar.max = items.reduce((bytes, { file }) => bytes + file.size, 1);
  bar.value = 0;
  const work = async () => {
    for (let item; problems.length < MOST_FAILURES && (item = waiting.shift()); ) {
      sending.querySelector("p").textContent = `Sending file ${++count} of ${items.length}. Keep this page open.`;
      let sent = 0;
      const advance = (bytes) => ([bar.value, sent] = [bar.value + bytes - sent, bytes]);
      await send(`${address}files/?path=${encodeURIComponent(item.path)}`, item.file, advance).catch((error) =>
        problems.push(`${item.path}: ${error.message}`),
      );
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  if (problems.length) throw new Error(["Not everything arrived.", ...problems].join("\n"));
}

/** `mending` is the form of the upload to add to. Without it, a new one starts. */
async function upload(gathering, mending) {
  if (!sending.hidden) return;
  [sending.hidden, failed.hidden] = [false, true];
  try {
    let items = await gathering;
    let address = mending?.dataset.upload;
    if (!items.length) throw new Error("There are no files in that.");
    if (!address) {
      const { pictures_as, group } = Object.fromEntries(new FormData(uploader));
      if (group) items = items.map(({ path, file }) => ({ path: `${group}/${path}`, file }));
      address = `${uploader.dataset.uploads}${(await post(uploader.dataset.uploads, { pictures_as })).id}/`;
    }
    await sendAll(address, items);
    await post(`${address}import/`);
  } catch (error) {
    [failed.textContent, failed.hidden] = [error.message, false];
  }
  await refresh().finally(() => (sending.hidden = true));
}

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file" || !target.files.length) return;
  const items = [...target.files].map((file) => ({
    path: target.dataset.replaces ?? (file.webkitRelativePath || file.name),
    file,
  }));
  target.value = "";
  upload(items, target.closest("[data-upload]"));
});

if (uploader) {
  // The whole page takes the drop, since a near miss would make the browser open the file.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    uploader.classList.add("aimed");
  });
  document.addEventListener("dragleave", () => uploader.classList.remove("aimed"));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    uploader.classList.remove("aimed");
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (entries.length) upload(Promise.all(entries.map(filesUnder)).then((lists) => lists.flat()));
  });
  addEventListener("beforeunload", (event) => sending.hidden || event.preventDefault());
}
