// What buttons and forms do besides their request: ask first, open a dialog, and show the outcome.
import { reasonOf } from "./live.js";

const TOAST_MILLIS = 6000;

const toast = document.getElementById("toast");
const sheet = document.getElementById("sheet");
const confirmation = document.getElementById("confirm");
let toastTimer;

function showFailure(place, text) {
  const line = Object.assign(document.createElement("p"), { className: "message refused", textContent: text });
  place.replaceChildren(line);
}

function clearToastLater() {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MILLIS);
}

document.addEventListener("htmx:confirm", (event) => {
  if (!event.detail.question) return;
  event.preventDefault();
  document.getElementById("question").textContent = event.detail.question;
  const agree = document.getElementById("agree");
  agree.textContent = event.target.textContent;
  agree.className = event.target.hasAttribute("data-destructive") ? "danger" : "primary";
  confirmation.returnValue = "";
  confirmation.onclose = () => confirmation.returnValue === "yes" && event.detail.issueRequest(true);
  confirmation.showModal();
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const source = detail.requestConfig.elt;
  // An answer that leads to another page is neither a success nor a failure to htmx.
  if (source.id === "main" || detail.xhr.getResponseHeader("HX-Redirect")) return;
  if (!detail.successful) {
    showFailure(source.querySelector(".refusal") ?? toast, reasonOf(detail.xhr));
  } else if (detail.target === sheet) {
    sheet.showModal();
  } else {
    sheet.close();
  }
  clearToastLater();
});

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-close]")) sheet.close();
  if (target.matches("[data-copy]")) {
    const source = document.getElementById(target.dataset.copy);
    getSelection().selectAllChildren(source);
    // Over plain HTTP to another host a browser offers no clipboard, and the selection has to do.
    await navigator.clipboard?.writeText(source.textContent);
  }
});

// Leaves the filters that are not set out of the address.
document.getElementById("filters")?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});

// Only the browser knows the address by which it reached the service.
htmx.onLoad(() => {
  for (const place of document.querySelectorAll("[data-origin]:empty")) place.textContent = location.origin;
});
