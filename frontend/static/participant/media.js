// Pictures and voices, fetched whole and proved to decode before anybody judges them.
import { request } from "./transport.js";

const FILE_MS = 60_000;
const files = new Map();

async function fetchFile(url) {
  const response = await request(url, {}, FILE_MS);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const blob = await response.blob();
  const local = URL.createObjectURL(blob);
  const decoded = blob.type.startsWith("audio/") ? decodeSound(blob) : picture(local, "").decode();
  await decoded.catch((error) => {
    URL.revokeObjectURL(local);
    throw error;
  });
  return local;
}

async function decodeSound(blob) {
  // Unlike an audio element, this needs no tap on iOS.
  await new OfflineAudioContext(1, 1, 44100).decodeAudioData(await blob.arrayBuffer());
}

function load(url) {
  if (!files.has(url)) {
    const file = fetchFile(url).catch(() => {
      files.delete(url);
      return null;
    });
    files.set(url, file);
  }
  return files.get(url);
}

/**
 * A map from each URL to a local one, or null if any failed. What did load is not fetched again.
 * `onProgress` is told the share that has loaded.
 */
export async function loadAll(urls, onProgress) {
  let loaded = 0;
  const loading = urls.map(load);
  for (const file of loading) file.then((local) => local && onProgress?.(++loaded / urls.length));
  const local = await Promise.all(loading);
  return local.includes(null) ? null : new Map(urls.map((url, index) => [url, local[index]]));
}

export function releaseAllBut(urls) {
  for (const [url, file] of files) {
    if (urls.includes(url)) continue;
    files.delete(url);
    file.then((local) => local && URL.revokeObjectURL(local));
  }
}

export function picture(src, alt) {
  return Object.assign(new Image(), { src, alt, draggable: false, decoding: "sync" });
}
