// The documents that the user steps through: a pasted text, those of some files, or search hits.
// An item has a `record` if it was pasted or read, and a `number` once it is in the archive.
import { parse, post } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { isAuthorised, project } from "../projects.js";
import { href } from "../router.js";
import { loadContent, loadSummary, saveContent, saveSummary } from "./storage.js";

const CHUNK = 200_000; // characters in one request

/** `order` lists indexes of `items`. Only a queue that outlasts a reload has an `id`. */
export let queue = { items: [], order: [] };

export function setQueue(items, more) {
  return (queue = { items, order: [...items.keys()], ...more });
}

export const ordered = () => queue.order.map((index) => queue.items[index]);
export const neighbour = (item, by) => ordered()[ordered().indexOf(item) + by];
export const countReviewed = () => queue.items.filter(({ reviewed }) => reviewed).length;
const itemsOf = (records) => records.map((record) => ({ record }));

export function hrefOf(item) {
  const place = queue.items.indexOf(item) + 1; // A file may hold one document twice.
  return href("review", { queue: queue.id, item: item.record && place, number: item.number });
}

/** Starts a queue of records. `files` are those that can be downloaded with the decisions. */
export async function openRecords(records, name, files = []) {
  if (records.length === 1 && !files.length) return setQueue(itemsOf(records));
  const id = `${Date.now()}`;
  await saveContent(id, { files, json: JSON.stringify(records) });
  saveSummary(id, { name, project: project().id, total: records.length, reviewed: 0 });
  return loadQueue(id);
}

/** Makes a stored queue the current one. Resolves to nothing if it has been closed. */
export async function loadQueue(id) {
  const summary = loadSummary(id);
  const content = summary && id !== queue.id && (await loadContent(id));
  if (content) setQueue(itemsOf(parse(content.json)), { ...summary, id, files: content.files });
  if (content && isAuthorised()) await updateStatuses();
  return summary && id === queue.id ? queue : null;
}

export function saveProgress(changes) {
  const { id, items, files, ...summary } = Object.assign(queue, changes);
  if (id && loadSummary(id)) saveSummary(id, { ...summary, reviewed: countReviewed() });
}

/** The items in lists that are small enough to send. */
export function chunks(items) {
  const all = [];
  let room = 0;
  for (const item of items) {
    const size = JSON.stringify(item.record).length + 1000;
    if (size > room) all.push([]);
    room = (size > room ? CHUNK : room) - size;
    all.at(-1).push(item);
  }
  return all;
}

/** Asks the archive which items have been reviewed, here or by a colleague. */
export async function updateStatuses(signal) {
  for (const chunk of chunks(queue.items)) {
    const records = chunk.map(({ record }) => record);
    const found = await post("archive/lookup", {}, records, signal);
    chunk.forEach((item, index) => (item.reviewed = found[index]?.reviewed));
  }
}

/** The item that a URL names. A bookmarked document is a queue of its own. */
export async function itemAt(parameters) {
  const id = parameters.get("queue");
  const isOpen = id ? await loadQueue(id) : !queue.id;
  const placed = isOpen && queue.items[parameters.get("item") - 1];
  const number = Number(parameters.get("number"));
  if (placed && (id || !number || placed.number === number)) return placed;
  const listed = queue.items.find((item) => item.number === number);
  return number && (listed ?? setQueue([{ number }]).items[0]);
}

/** A link from a list of stories to one's review, where the rest of the list is the queue. */
export function storyLink({ number, title }, stories) {
  const onclick = () => setQueue(stories.map((story) => ({ number: story.number })));
  return h("a.story-link", { href: href("review", { number }), onclick }, title || t("untitled"));
}
