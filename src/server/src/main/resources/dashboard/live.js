// Keeps the page current by asking for it again, and says so when it cannot.
import { morph } from "./morph.js";

const INTERVAL_MILLIS = 2000;
const PATIENCE_MILLIS = 5000;

const main = document.getElementById("main");
const probe = document.getElementById("probe");
const outage = document.getElementById("outage");
const pulse = document.getElementById("pulse");
// It stands in for a page that could not be drawn just then.
const isStandIn = main.hasAttribute("data-stand-in");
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

// A refusal of the dashboard is a line of HTML; one from the checks before it is a problem in JSON. Null if the answer
// is not Sluice's, or if there is none.
export function reasonOf(request) {
  const type = request.getResponseHeader("Content-Type") ?? "";
  if (type.startsWith("application/problem+json")) return JSON.parse(request.responseText).detail;
  return new DOMParser().parseFromString(request.responseText, "text/html").querySelector(".message")?.textContent ?? null;
}

export function isPoll(element) {
  return element === main || element === probe;
}

export function refresh() {
  htmx.trigger(main, "refresh");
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

// A page that stands still asks only whether the service is there.
function poll() {
  if (!document.hidden) htmx.trigger(isStandIn || (main.hasAttribute("data-live") && !isHeld) ? main : probe, "refresh");
}

document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!isPoll(detail.elt)) return;
  // An action has no such limit: it may wait for room.
  detail.timeout = PATIENCE_MILLIS;
  // htmx would scroll back to the address's fragment at each update.
  detail.path = detail.path.split("#")[0];
});
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const source = detail.requestConfig.elt;
  if (!isPoll(source)) return;
  if (isStandIn) {
    // The title, the navigation and the scripts are the stand-in's too, so a morph would not do.
    if (detail.xhr.status > 0 && detail.xhr.status < 500 && detail.xhr.status !== 429) location.reload();
    return;
  }
  if (detail.successful && source === main) updatedAt = new Date();
  problem = detail.successful ? null : (reasonOf(detail.xhr) ?? "Sluice cannot be reached");
  showStatus();
});
pulse.addEventListener("click", () => {
  isHeld = !isHeld;
  showStatus();
  poll();
});
document.addEventListener("visibilitychange", poll);
setInterval(poll, INTERVAL_MILLIS);
showStatus();
