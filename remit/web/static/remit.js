// Keeps a page up to date, and what was typed safe. Every page works without it.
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

// A sign-in can lapse while a note is being written. The draft stays in this tab until the form has done its job.
const draft = document.querySelector("textarea[data-draft]");
const draftKey = `draft ${document.body.dataset.person} ${location.pathname} ${draft?.dataset.draft ?? ""}`;
const sent = sessionStorage.getItem("sent");
if (sent && sent !== draftKey) sessionStorage.removeItem(sent);
sessionStorage.removeItem("sent");
if (draft) {
  draft.value = sessionStorage.getItem(draftKey) ?? draft.value;
  draft.addEventListener("input", () => sessionStorage.setItem(draftKey, draft.value));
  draft.form.addEventListener("submit", () => sessionStorage.setItem("sent", draftKey));
}
document.querySelector("form[action='/sign-out']")?.addEventListener("submit", () => sessionStorage.clear());

// Only those that are on the page: without this, the page comes back ticked, to be read again.
document.querySelector("[data-tick-all]")?.addEventListener("click", (event) => {
  event.preventDefault();
  for (const box of event.target.form.querySelectorAll("[type=checkbox]")) box.checked = true;
});

document.addEventListener("click", ({ target: { dataset } }) => {
  if (dataset.insert) {
    draft.setRangeText(dataset.insert, draft.selectionStart, draft.selectionEnd, "end");
    draft.dispatchEvent(new Event("input"));
  } else if (dataset.line) {
    const lines = draft.value.split("\n").slice(0, dataset.line);
    const end = lines.join("\n").length;
    draft.setSelectionRange(end - lines.at(-1).length, end);
  } else return;
  draft.focus();
});
