// The start of a review: a pasted text, some files, or a queue that was left unfinished.
import { Problem, download, post } from "../api.js";
import { bar, buttonGroup, fileButton, section } from "../components.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { showError, whileBusy } from "../notifications.js";
import { project } from "../projects.js";
import { hrefOf, openRecords } from "../queue/queue.js";
import { summaries } from "../queue/storage.js";
import { href, navigate } from "../router.js";

let draft = ""; // Kept until it has been analyzed, so that a failure loses nothing.

export function clearDraft(analyzed) {
  if (analyzed === draft) draft = "";
}

async function read(file) {
  const reading = post("read", { name: file.name, details: true }, file);
  const found = await whileBusy(t("open.reading", { name: file.name }), reading);
  if (!found.documents.length) throw new Problem({ code: "empty" });
  for (const warning of found.warnings) showError(new Problem(warning), file.name);
  return { file, ...found };
}

/** Opens the files that can be read, and names each of the others. */
async function openFiles(files) {
  const [from, found] = [location.hash, []];
  for (const file of files) {
    await read(file).then(
      (one) => found.push(one),
      (error) => showError(error, file.name),
    );
  }
  if (!found.length) return;
  const name = found[0].file.name + (found.length > 1 ? ` +${found.length - 1}` : "");
  const catalogues = found.filter(({ writable }) => writable).map(({ file }) => file);
  const records = found.flatMap(({ documents }) => documents);
  const { items } = await openRecords(records, name, catalogues);
  if (location.hash === from) navigate(hrefOf(items.find((one) => !one.reviewed) ?? items[0]));
}

const open = (files) => openFiles(files).catch(showError);

/** Files may be dropped on any page. A page that has another use for them takes the event first. */
export function acceptDrops() {
  function onDrag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop" && !event.defaultPrevented) open([...event.dataTransfer.files]);
    event.preventDefault();
  }
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag);
}

function openQueues() {
  function entry({ id, name, total: count, reviewed: done }) {
    const progress = h("small", t("queue.progress", { done, count }));
    return h(
      "li",
      h("a", { href: href("queue", { id }) }, h("span", name), bar(done / count), progress),
    );
  }
  const own = summaries().filter((summary) => summary.project === project().id);
  return own.length > 0 && section(t("open.queues"), h("ul.counts", own.map(entry)));
}

function decisionExports() {
  const save = (layer) => () => download(`vihje-${layer}.jsonl`, "archive/decisions", { layer });
  const layers = ["subjects", "organisations", "sentiment", "events"];
  return buttonGroup(
    t("open.export"),
    Object.fromEntries(layers.map((one) => [t(one), save(one)])),
  );
}

export function openPage() {
  async function onsubmit(event) {
    event.preventDefault();
    if (draft.trim()) navigate(hrefOf((await openRecords([{ text: draft }])).items[0]));
  }
  const text = h(
    "textarea",
    {
      "id": "draft",
      "required": true,
      "data-focus": true,
      "aria-label": t("open.paste"),
      "placeholder": t("open.paste"),
      "oninput": () => (draft = text.value),
      "onkeydown": (event) =>
        event.key === "Enter" && (event.ctrlKey || event.metaKey) && onsubmit(event),
    },
    draft,
  );
  const analyze = h("button.primary", t("open.analyze"));
  const choose = fileButton(t("open.choose"), open, true);
  return h(
    "div.open",
    h("h1", t("open.title")),
    h("p.intro", t("open.intro")),
    openQueues(),
    h("form", { onsubmit }, text, h("p.actions", analyze, choose, h("span.note", t("open.drop")))),
    decisionExports(),
  );
}
