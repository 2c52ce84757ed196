// What buttons and forms do besides their request: ask first, open a dialog, and show the outcome.
import { isPoll, reasonOf, refresh } from "./live.js";

const TOAST_MILLIS = 6000;
const SLOW_MILLIS = 1500;
const UNANSWERED = "Sluice did not answer, so this may or may not have been done.";

const toast = document.getElementById("toast");
const sheet = document.getElementById("sheet");
const confirmation = document.getElementById("confirm");
let toastTimer;

function say(place, kind, text) {
  place.replaceChildren(Object.assign(document.createElement("p"), { className: `message ${kind}`, textContent: text }));
}

function later(millis, change) {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(change, millis);
}

// The second click of a double click would land on whatever the first one brought up.
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("button");
    if (button && (event.detail > 1 || button.matches("[aria-disabled], .htmx-request"))) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

document.addEventListener("htmx:confirm", (event) => {
  const { question, elt: button, verb, path, issueRequest } = event.detail;
  if (!question) return;
  event.preventDefault();
  document.getElementById("question").textContent = question;
  const agree = document.getElementById("agree");
  agree.textContent = button.textContent;
  agree.className = button.hasAttribute("data-destructive") ? "danger" : "primary";
  confirmation.returnValue = "";
  confirmation.onclose = () => {
    if (confirmation.returnValue !== "yes") return;
    // An update can take the button away meanwhile, and htmx sends nothing for one that has left the page.
    if (button.isConnected) issueRequest(true);
    else htmx.ajax(verb, path, { source: toast, target: toast });
  };
  confirmation.showModal();
});

// A form that is in sight has a place of its own for what goes wrong.
function placeFor(source) {
  const own = source.querySelector(".refusal");
  return own?.checkVisibility() ? own : toast;
}

// A long action answers with one message after another.
function latestMessage(answer) {
  return new DOMParser().parseFromString(answer, "text/html").querySelector("body > .message:last-child");
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target === toast) detail.serverResponse = latestMessage(detail.serverResponse)?.outerHTML ?? "";
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  const source = detail.requestConfig.elt;
  if (isPoll(source)) return;
  const place = placeFor(source);
  place.replaceChildren();
  detail.xhr.addEventListener("progress", () => {
    const message = latestMessage(detail.xhr.responseText);
    if (!message?.querySelector(".running")) return;
    clearTimeout(toastTimer);
    source.closest("dialog")?.close();
    toast.replaceChildren(message);
  });
  later(SLOW_MILLIS, () => say(place, "muted", "Still waiting for Sluice. If a queue is full, its work waits for room."));
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const source = detail.requestConfig.elt;
  if (isPoll(source)) return;
  clearTimeout(toastTimer);
  const place = placeFor(source);
  const opened = detail.xhr.getResponseHeader("Location");
  if (!detail.successful) {
    say(place, "refused", reasonOf(detail.xhr) ?? UNANSWERED);
  } else if (detail.target === sheet) {
    toast.replaceChildren();
    sheet.showModal();
  } else {
    source.closest("dialog")?.close();
    // Only good news goes away by itself.
    if (toast.querySelector(".succeeded")) later(TOAST_MILLIS, () => toast.replaceChildren());
  }
  if (opened) location.assign(opened);
  else if (detail.requestConfig.verb === "post") refresh();
});

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-close]")) sheet.close();
  if (target.closest("#dismiss")) toast.replaceChildren();
  if (target.matches("[data-copy]")) {
    const source = document.getElementById(target.dataset.copy);
    getSelection().selectAllChildren(source);
    // Over plain HTTP to another host a browser offers no clipboard, and the selection has to do.
    await navigator.clipboard?.writeText(source.textContent);
  }
});

htmx.onLoad(() => {
  document.body.classList.add("ready");
  // Only the browser knows the address by which it reached the service.
  for (const place of document.querySelectorAll("[data-origin]:empty")) place.textContent = location.origin;
});
