// Keeps the page current by asking for it again, and says so when it cannot.
import { morph } from "./morph.js";

const INTERVAL_MILLIS = 2000;

const main = document.getElementById("main");
const outage = document.getElementById("outage");
const pulse = document.getElementById("pulse");
let updatedAt = new Date();
let problem = null;
let isHeld = false;

htmx.defineExtension("morph", {
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    morph(target, fragment.firstElementChild);
    return [target];
  },
});

// A refusal of the dashboard is a line of HTML; one from the checks before it is a problem in JSON.
export function reasonOf(request) {
  if (request.status === 0) return "Sluice cannot be reached";
  const type = request.getResponseHeader("Content-Type") ?? "";
  if (type.startsWith("application/problem+json")) return JSON.parse(request.responseText).detail;
  const message = new DOMParser().parseFromString(request.responseText, "text/html").querySelector(".message");
  return message?.textContent ?? `Sluice cannot be reached (status ${request.status})`;
}

function showStatus() {
  const notice = problem ? `${problem}. What you see is from ${updatedAt.toLocaleTimeString()}.` : "";
  // An alert is read out again whenever its text is set.
  if (outage.textContent !== notice) outage.textContent = notice;
  outage.hidden = !problem;
  document.body.classList.toggle("stale", Boolean(problem));
  pulse.hidden = !main.hasAttribute("data-live");
  pulse.classList.toggle("held", isHeld);
  pulse.textContent = isHeld ? "Held" : problem ? "Not live" : "Live";
}

function poll() {
  if (!document.hidden && !isHeld && (main.hasAttribute("data-live") || problem)) htmx.trigger(main, "refresh");
}

main.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target !== main) return;
  if (detail.successful) updatedAt = new Date();
  problem = detail.successful ? null : reasonOf(detail.xhr);
  showStatus();
});
pulse.addEventListener("click", () => {
  isHeld = !isHeld;
  showStatus();
  poll();
});
document.addEventListener("changed", () => htmx.trigger(main, "refresh"));
document.addEventListener("visibilitychange", poll);
setInterval(poll, INTERVAL_MILLIS);
showStatus();
