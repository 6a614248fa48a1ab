// The Queue page: which documents of some files have been reviewed, and the order to take them in.
import { download, post } from "../api.js";
import { bar, buttonGroup, icon, menu } from "../components.js";
import { ask, h } from "../dom.js";
import { percent, t } from "../i18n.js";
import { bindKeys, listKeys } from "../keys.js";
import { showError, whileBusy } from "../notifications.js";
import { project } from "../projects.js";
import { settled } from "../review/decisions.js";
import { openPage } from "../review/open.js";
import { href, navigate } from "../router.js";
import * as current from "./queue.js";
import { discard } from "./storage.js";

const SORTS = ["file", "unreviewed", "uncertain"];

/** The score of the best subject, or else the lowest score of a sentiment. */
function confidence({ subjects, organisations }) {
  if (project().vocabulary) return subjects?.[0]?.score ?? 0;
  return Math.min(1, ...(organisations ?? []).map(({ sentiment }) => sentiment?.score ?? 1));
}

async function analyzeAll({ items }, signal) {
  const [found, only] = [[], project().vocabulary && "subjects"];
  for (const chunk of current.chunks(items)) {
    const records = chunk.map(({ record }) => record);
    const message = t("queue.analyzing", { done: found.length, count: items.length });
    found.push(
      ...(await whileBusy(message, post("analyze", { only }, records, signal))).map(confidence),
    );
  }
  return found;
}

/** The order is fixed when it is chosen, so that no document moves as it is reviewed. */
async function sortBy(queue, sort, signal) {
  if (sort === "uncertain") queue.confidences = await analyzeAll(queue, signal);
  const isDone = (index) => sort !== "file" && Boolean(queue.items[index].reviewed);
  const score = (index) => (sort === "uncertain" ? queue.confidences[index] : 0);
  const order = [...queue.items.keys()].sort(
    (a, b) => isDone(a) - isDone(b) || score(a) - score(b),
  );
  current.saveProgress({ sort, order, place: order[0] });
  navigate();
}

async function close({ id }) {
  if (!(await ask(t("queue.close"), h("p", t("queue.close.note")), t("close")))) return;
  await discard(id);
  navigate(href("review"));
}

function entry(queue, index) {
  const item = queue.items[index];
  const { text, metadata, language: lang } = item.record;
  const score = queue.confidences?.[index];
  return h(
    "li",
    h(
      "a.story-link",
      { "href": current.hrefOf(item), "data-focus": index === queue.place },
      h("small", `${index + 1}`),
      h("span", { lang }, `${metadata.title ?? ""}` || text.slice(0, 100) || t("untitled")),
      item.reviewed && h("small.checked", icon("accept"), t("review.reviewed")),
      score != null && h("small", percent(score)),
    ),
  );
}

/** Where the user left off, or else the first that is unreviewed. */
function nextUp({ items, order, place }) {
  return items[[place, ...order].find((index) => items[index] && !items[index].reviewed) ?? 0];
}

/** Buttons that save each MARC or DSpace file of the queue with the decisions in it. */
function reviewedFiles({ files }) {
  const save = (file) => () => download(file.name, "archive/reviewed", { name: file.name }, file);
  const actions = Object.fromEntries(files.map((file) => [file.name, save(file)]));
  return files.length > 0 && buttonGroup(t("queue.download"), actions);
}

export async function queuePage(parameters, signal) {
  await settled();
  const queue = await current.loadQueue(parameters.get("id"));
  if (!queue) return openPage();
  await current.updateStatuses(signal);
  current.saveProgress();
  bindKeys(listKeys, signal);
  const [done, count] = [current.countReviewed(), queue.items.length];
  const sorts = Object.fromEntries(SORTS.map((sort) => [sort, t(`sort.${sort}`)]));
  const choose = (sort) => sortBy(queue, sort, signal).catch((e) => signal.aborted || showError(e));
  const progress = h("p.progress", bar(done / count), t("queue.progress", { done, count }));
  const resume = h(
    "a.button.primary",
    { href: current.hrefOf(nextUp(queue)) },
    t("queue.continue"),
  );
  return h(
    "div.directory.queue",
    h("header", h("div", h("h1", queue.name), progress), done < count && resume),
    h(
      "div.results",
      h(
        "header",
        menu("sort", sorts, queue.sort, choose),
        reviewedFiles(queue),
        h("button.quiet", { onclick: () => close(queue) }, t("queue.close")),
      ),
      h(
        "ol.counts",
        queue.order.map((index) => entry(queue, index)),
      ),
    ),
  );
}
