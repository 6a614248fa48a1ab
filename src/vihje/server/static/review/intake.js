// The start of a review: a pasted text or a file.
import { go } from "../address.js";
import { Problem, post } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { dismiss, say, warn } from "../notices.js";
import { downloads } from "../parts.js";
import { addressOf, setPile } from "./pile.js";

let draft = ""; // Kept, so that Back or a failed analysis loses nothing.

function start(records) {
  dismiss();
  go(addressOf(setPile(records.map((record) => ({ record })))[0]));
}

async function open(files) {
  const [from, records] = [location.hash, []];
  for (const file of files) {
    say(t("intake.reading", { name: file.name }));
    try {
      const read = await post("read", { name: file.name }, file);
      if (!read.length) throw new Problem("intake.nothing");
      records.push(read);
    } catch (error) {
      return warn(error, file.name);
    }
  }
  if (records.length && location.hash === from) start(records.flat());
}

/** A file may be dropped on any page. */
export function takeDrops() {
  function onDrag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") open([...event.dataTransfer.files]);
  }
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag);
}

function decisionExports() {
  const layers = ["subjects", "organisations", "sentiment"];
  const file = (layer) => [t(layer), ["archive/decisions", { layer }, `vihje-${layer}.jsonl`]];
  return downloads(t("intake.export"), Object.fromEntries(layers.map(file)));
}

export function intake() {
  function onsubmit(event) {
    event.preventDefault();
    if (draft.trim()) start([{ text: draft }]);
  }
  const text = h(
    "textarea",
    {
      "id": "draft",
      "required": true,
      "data-focus": true,
      "aria-label": t("intake.paste"),
      "placeholder": t("intake.paste"),
      "oninput": () => (draft = text.value),
      "onkeydown": (event) =>
        event.key === "Enter" && (event.ctrlKey || event.metaKey) && onsubmit(event),
    },
    draft,
  );
  function onchange() {
    open([...chooser.files]);
    chooser.value = ""; // The same file may be chosen again once it has been mended.
  }
  const chooser = h("input", { type: "file", multiple: true, hidden: true, onchange });
  return h(
    "div.intake",
    h("h1", t("intake.title")),
    h("p.lede", t("intake.lede")),
    h(
      "form",
      { onsubmit },
      text,
      h(
        "p.actions",
        h("button.primary", t("intake.analyze")),
        h("button", { type: "button", onclick: () => chooser.click() }, t("intake.choose")),
        h("span.note", t("intake.drop")),
        chooser,
      ),
    ),
    decisionExports(),
  );
}
