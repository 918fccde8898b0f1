// Everything on the page is built here, from text nodes: nothing is ever parsed as markup.

export const $ = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const drawnFrom = new WeakMap();

// Rebuilds a node only if `facts` changed, so that its scroll, selection and focus survive.
export function redraw(node, facts, build) {
  const signature = JSON.stringify(facts);
  if (drawnFrom.get(node) === signature) return false;
  drawnFrom.set(node, signature);
  node.replaceChildren(...build());
  return true;
}

// A screen reader announces every write to a live region, even of the same text.
export function write(node, text, tone = "") {
  if (node.textContent !== text) node.textContent = text;
  node.dataset.tone = tone;
}

// Not `disabled`, which would take the keyboard's focus away.
export const allow = (button, allowed) => button.setAttribute("aria-disabled", !allowed);

// Resolves to the value of the button that closed the dialog, which is "" after Escape.
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}
