// Elements with `data-live` and an id follow the server. They are patched in place, so that pictures
// do not flicker and focus stays where it is.

const PAUSE = 2500;
const BROWSER_OWNED = ["open", "aria-pressed", "tabindex"];

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (BROWSER_OWNED.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const unused = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const at = unused.findIndex((node) => node.nodeName === child.nodeName && node.id === child.id);
    if (at < 0) return child;
    const [kept] = unused.splice(at, 1);
    patch(kept, child);
    return kept;
  });
  for (const node of unused) node.remove();
  children.forEach((child, at) => {
    if (old.childNodes[at] !== child) old.insertBefore(child, old.childNodes[at] ?? null);
  });
}

export async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Live": "1" }, redirect: "error" });
  if (!response.ok) throw new TypeError(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const old of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(old.id);
    if (fresh) patch(old, fresh);
  }
}

export async function keepLive() {
  const notice = document.getElementById("not-live");
  while (document.querySelector("[data-live]")) {
    await new Promise((resume) => setTimeout(resume, PAUSE));
    if (document.hidden || document.querySelector("dialog[open]")) continue;
    notice.hidden = await refresh().then(() => true, () => false);
  }
}
