// Single-key shortcuts, and the dialog that lists them.
import { closeButton, h, modal } from "./dom.js";
import { t } from "./i18n.js";

const SHORTCUTS = {
  "j k": "keys.move",
  "a": "accept",
  "r": "reject",
  "s": "subjects.add",
  "l": "link.change",
  "1 2 3": "keys.sentiment",
  "e": "events.change",
  "x": "organisation.remove",
  "d": "reviewed.mark",
  "u": "undo",
  "n p": "keys.step",
  "/": "keys.search",
  "f": "archive.facets",
  "?": "keys.title",
};

// Speech input types stray letters, so shortcuts can be turned off.
const enabled = () => !localStorage.getItem("vihje.keys-off");

/** Runs `actions[key]` until `signal` aborts, but never while the user types. */
export function bindKeys(actions, signal) {
  function onKey(event) {
    const typing = event.target.matches("input, textarea, select");
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const action = actions[event.key.toLowerCase()];
    if (!action || typing || modified || !enabled() || document.querySelector(":modal")) return;
    event.preventDefault();
    if (!event.repeat || "jk".includes(event.key)) action(); // A held key must not decide twice.
  }
  addEventListener("keydown", onKey, { signal });
}

const keycaps = (keys) => keys.split(" ").map((key) => h("kbd", key));

export const hint = (keys, label) => h("span.hint", keycaps(keys), t(label ?? SHORTCUTS[keys]));

export function showKeys() {
  const onchange = ({ target }) =>
    localStorage.setItem("vihje.keys-off", target.checked ? "" : "1");
  const rows = Object.entries(SHORTCUTS).map(([keys, label]) => [
    h("dt", keycaps(keys)),
    h("dd", t(label)),
  ]);
  const toggle = h("input", { type: "checkbox", checked: enabled(), onchange });
  modal(
    t("keys.title"),
    h("dl.keys", rows),
    closeButton("close", h("label", toggle, t("keys.enabled"))),
  );
}

function moveFocus(by) {
  const links = [...document.querySelectorAll(".story-link")];
  links[links.indexOf(document.activeElement) + by]?.focus();
}

/** The keys of a page that lists stories. */
export const listKeys = { j: () => moveFocus(1), k: () => moveFocus(-1) };
