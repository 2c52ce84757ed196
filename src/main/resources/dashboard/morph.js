// Changes a part of the page into a fresh copy of it, in place. No node that stays is ever moved or made anew, so focus,
// selection, scroll positions and what is typed into a field all survive.

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue && !isSelected(old)) old.nodeValue = fresh.nodeValue;
  } else if (!old.hasAttribute("data-keep") && !old.isEqualNode(fresh)) {
    copyAttributes(old, fresh);
    morphChildren(old, fresh);
  }
}

function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // Whether a <details> is open is the reader's choice.
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

function morphChildren(parent, fresh) {
  let next = parent.firstChild;
  for (const child of [...fresh.childNodes]) {
    const twin = findTwin(child, next);
    if (twin) {
      while (next !== twin) next = drop(next);
      next = twin.nextSibling;
      morph(twin, child);
    } else {
      parent.insertBefore(child, next);
    }
  }
  while (next) next = drop(next);
}

// A node with an id is looked for among all that are left; an element without one, up to the next id; text, only in place.
function findTwin(node, from) {
  for (let old = from; old; old = old.nextSibling) {
    if (old.nodeName === node.nodeName && old.id === node.id) return old;
    if (!node.id && (old.id || node.nodeType !== Node.ELEMENT_NODE)) break;
  }
  return null;
}

// Removes a node and gives the one after it. A row or section that is in use stays, marked, until it is let go.
function drop(node) {
  const after = node.nextSibling;
  if (node.id && node.matches("tr, li, section, table") && isInUse(node)) {
    node.setAttribute("data-gone", "");
  } else {
    if (node.contains(document.activeElement)) node.parentElement.closest("[tabindex]").focus({ preventScroll: true });
    node.remove();
  }
  return after;
}

function isInUse(element) {
  const isEdited = (field) => field.value !== field.defaultValue;
  return (
    element.contains(document.activeElement) ||
    isSelected(element) ||
    [...element.querySelectorAll("input, textarea")].some(isEdited)
  );
}

function isSelected(node) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.containsNode(node, true);
}
