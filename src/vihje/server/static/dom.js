// Pages are built from nodes, never from markup, so whatever a document says stays text.
import { t } from "./i18n.js";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** An element, as in `h("p.note", {lang: "fi"}, "Hei")`. Children that are falsy are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const node = fill(document.createElement(tag), attributes, children);
  if (classes.length) node.classList.add(...classes);
  return node;
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const byId = (id) => document.getElementById(id);

/** Replaces a node's content. The focus stays on the element that has the same id. */
export function render(node, ...children) {
  const focused = node.contains(document.activeElement) && document.activeElement.id;
  node.replaceChildren();
  fill(node, {}, children);
  if (focused) byId(focused)?.focus({ preventScroll: true });
  return node;
}

/** Opens a modal dialog, which leaves the page when it closes. */
export function modal(title, ...children) {
  const dialog = h(
    "dialog",
    { "aria-label": title, "closedby": "any", "onclose": () => dialog.remove() },
    h("h2", title),
    children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const closed = (dialog) => new Promise((done) => dialog.addEventListener("close", done));

/** A dialog with Cancel and one other button. Resolves to whether that one was pressed. */
export async function ask(title, content, label, style = "primary") {
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, t("cancel"));
  const actions = h("p.actions", cancel, h(`button.${style}`, { value: "yes" }, label));
  const dialog = modal(title, h("form", { method: "dialog" }, content, actions));
  await closed(dialog);
  return dialog.returnValue === "yes";
}

/** The button that closes a dialog, after any other controls. */
export const closeButton = (label, ...others) =>
  h("form.actions", { method: "dialog" }, others, h("button", t(label)));
