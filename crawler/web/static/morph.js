// Makes an element match a fresh copy by changing only what differs, so that focus, selection,
// scrolling and loaded images survive. Children are matched by id where they have one.

// What the user or a script has set, and the server knows nothing of.
const OWN_ATTRIBUTES = new Set(["open", "aria-busy", "data-missing"]);

export function morph(current, fresh) {
  if (current.nodeType !== Node.ELEMENT_NODE) {
    if (current.nodeValue !== fresh.nodeValue) current.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of current.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !OWN_ATTRIBUTES.has(name)) current.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (current.getAttribute(name) !== value) current.setAttribute(name, value);
  }
  morphChildren(current, fresh);
}

function morphChildren(current, fresh) {
  const keyOf = (node) => `${node.nodeName}#${node.id ?? ""}`;
  const spare = Map.groupBy(current.childNodes, keyOf);
  const wanted = [...fresh.childNodes].map((node) => {
    const match = spare.get(keyOf(node))?.shift();
    if (match) morph(match, node);
    return match ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();

  // Moving a node drops its focus, so the others are placed around the one that has it.
  const focused = wanted.findIndex((node) => node.contains(document.activeElement));
  let next = current.firstChild;
  wanted.forEach((node, place) => {
    if (node === next || place === focused) next = node.nextSibling;
    else current.insertBefore(node, next);
  });
}
