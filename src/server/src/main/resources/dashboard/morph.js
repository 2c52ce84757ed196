// Changes the page into a fresh copy of it, in place, without disturbing what the reader is doing.

export function morph(page, fresh) {
  const restoreSelection = rememberSelection();
  const restorePlace = rememberPlace(page);
  for (const list of page.querySelectorAll("[data-rows]")) {
    const freshList = fresh.querySelector(`#${list.id}`);
    if (freshList) freshList.replaceChildren(...(isPointedAt(list) ? sameRows : rowsAndThoseInUse)(list, freshList));
  }
  Idiomorph.morph(page, fresh, {
    callbacks: {
      beforeNodeMorphed: (node) => !node.hasAttribute?.("data-keep"),
      beforeNodeRemoved: (node) => !isEdited(node),
      beforeAttributeUpdated(name, element) {
        if (name === "hx-post") rest(element);
        // Whether a <details> is open is the reader's choice, and a button's rest ends by itself.
        return name !== "open" && name !== "aria-disabled";
      },
    },
  });
  restoreSelection();
  restorePlace();
}

// On a touch screen the last thing touched stays hovered, though nobody points at it.
function isPointedAt(element) {
  return matchMedia("(hover: hover)").matches && element.matches(":hover");
}

// The rows change, but none comes or goes.
function sameRows(list, freshList) {
  const fresh = byId(freshList);
  return [...list.children].map((row) => fresh.get(row.id) ?? gone(row));
}

function rowsAndThoseInUse(list, freshList) {
  const fresh = byId(freshList);
  const rows = [...fresh.values()];
  let place = rows.length;
  for (const row of [...list.children].reverse()) {
    if (fresh.has(row.id)) place = rows.indexOf(fresh.get(row.id));
    else if (row.contains(document.activeElement) || isSelected(row)) rows.splice(place, 0, gone(row));
  }
  return rows;
}

function byId(list) {
  return new Map([...list.children].map((row) => [row.id, row]));
}

// A row mostly leaves its list because its state has changed, so it must not go on showing that, or the buttons for it.
function gone(row) {
  const copy = row.cloneNode(true);
  copy.toggleAttribute("data-gone", true);
  copy.querySelector(".status")?.replaceChildren("No longer listed");
  copy.querySelector(".actions")?.replaceChildren();
  return copy;
}

function isSelected(node) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(node, true);
}

function isEdited(node) {
  return [...(node.querySelectorAll?.("textarea") ?? [])].some((field) => field.value !== field.defaultValue);
}

// A click that was meant for Pause must not land on the Resume that has just replaced it.
function rest(button) {
  button.ariaDisabled = "true";
  setTimeout(() => (button.ariaDisabled = null), 700);
}

// Idiomorph keeps the nodes, but a browser drops the selection in one that was moved.
function rememberSelection() {
  const selection = getSelection();
  const ends = () => [selection.anchorNode, selection.anchorOffset, selection.focusNode, selection.focusOffset];
  const before = ends();
  if (selection.isCollapsed) return () => {};
  const [anchor, anchorOffset, focus, focusOffset] = before;
  const within = (node, offset) => Math.min(offset, node.length ?? node.childNodes.length);
  return () => {
    if (!anchor.isConnected || !focus.isConnected || ends().every((end, i) => end === before[i])) return;
    selection.setBaseAndExtent(anchor, within(anchor, anchorOffset), focus, within(focus, focusOffset));
  };
}

// What grows above the row under the pointer pushes the page up, not the row down.
function rememberPlace(page) {
  const row = [...page.querySelectorAll("[data-rows] > *")].find(isPointedAt);
  const top = row?.getBoundingClientRect().top;
  return () => row?.isConnected && scrollBy(0, row.getBoundingClientRect().top - top);
}
