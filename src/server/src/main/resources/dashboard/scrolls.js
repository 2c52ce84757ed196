// Opens a workflow where it stands and a log at its end, and follows that end unless the reader has scrolled up.

const NEAR_PIXELS = 8;

const drawing = document.getElementById("drawing");
if (drawing) {
  const node = document.getElementById(drawing.dataset.front).getBoundingClientRect();
  const frame = drawing.getBoundingClientRect();
  drawing.scrollLeft += node.left + node.width / 2 - (frame.left + frame.width / 2);
}

const lines = () => document.getElementById("lines");
let isFollowing = true;

function follow() {
  if (isFollowing) lines()?.scrollTo({ top: lines().scrollHeight });
}

document.addEventListener("htmx:beforeSwap", () => {
  const log = lines();
  isFollowing = !log || log.scrollHeight - log.clientHeight - log.scrollTop < NEAR_PIXELS;
});
document.addEventListener("htmx:afterSwap", follow);
follow();
