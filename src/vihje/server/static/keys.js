// Single-key shortcuts, and the dialog that lists them.
import { h, modal } from "./dom.js";
import { t } from "./i18n.js";

const LISTED = {
  "j k": "keys.move",
  "a": "accept",
  "r": "reject",
  "s": "subjects.add",
  "l": "link.change",
  "1 2 3": "keys.sentiment",
  "u": "undo",
  "n p": "keys.step",
  "/": "keys.search",
  "f": "archive.facets",
  "?": "keys.title",
};

// Speech input types stray letters, so shortcuts can be turned off.
const enabled = () => !localStorage.getItem("vihje.keys-off");

/** Runs `actions[key]` until `signal` aborts, but never while the reader types. */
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

const caps = (keys) => keys.split(" ").map((key) => h("kbd", key));

export const hint = (keys, label) => h("span.hint", caps(keys), t(label ?? LISTED[keys]));

export function showKeys() {
  const onchange = ({ target }) =>
    localStorage.setItem("vihje.keys-off", target.checked ? "" : "1");
  const rows = Object.entries(LISTED).map(([keys, label]) => [
    h("dt", caps(keys)),
    h("dd", t(label)),
  ]);
  modal(
    t("keys.title"),
    h("dl.keys", rows),
    h(
      "form.actions",
      { method: "dialog" },
      h("label", h("input", { type: "checkbox", checked: enabled(), onchange }), t("keys.enabled")),
      h("button", { autofocus: true }, t("close")),
    ),
  );
}
