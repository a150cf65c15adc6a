// Keeps a page up to date. Every page works without it.
"use strict";

const main = document.querySelector("main[data-live]");
const POLL = 15000; // for what the stream doesn't tell of: other runs, and the passing of time
const edited = new WeakSet();
let stream, due, typing;

async function refresh() {
  due = null;
  if (document.hidden) return;
  const response = await fetch(location.href, { headers: { accept: "text/html" } });
  if (response.redirected) return typing || location.assign(response.url);
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  document.title = fresh.title;
  for (const part of main.querySelectorAll("[data-part]")) {
    const next = fresh.getElementById(part.id);
    if (next && !edited.has(part)) replace(part, next, fresh);
  }
}

function replace(part, next, fresh) {
  for (const details of part.querySelectorAll("details[id][open]")) {
    fresh.getElementById(details.id)?.setAttribute("open", "");
  }
  if (part.isEqualNode(next)) return;
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  const href = focused?.getAttribute("href");
  if (focused && !href) return; // never under someone's hands
  part.replaceWith(next);
  if (href) next.querySelector(`a[href="${CSS.escape(href)}"]`)?.focus({ preventScroll: true });
}

function soon() {
  due ??= setTimeout(refresh, 500);
}

// A browser has few connections to one host, so a hidden tab gives its own back.
function listen() {
  stream?.close();
  if (document.hidden || !main.dataset.live) return;
  stream = new EventSource(main.dataset.live);
  stream.onmessage = soon;
  stream.addEventListener("end", () => {
    stream.close();
    soon();
  });
}

if (main) {
  main.addEventListener("input", (event) => {
    typing = true;
    edited.add(event.target.closest("[data-part]") ?? main);
  });
  document.addEventListener("visibilitychange", () => {
    listen();
    soon();
  });
  setInterval(soon, POLL);
  listen();
}
