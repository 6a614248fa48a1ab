// The bar under a document: stepping through the queue, the keys, and actions on the document.
import { bar, icon } from "../components.js";
import { ask, h } from "../dom.js";
import { t } from "../i18n.js";
import { hint } from "../keys.js";
import { countReviewed, hrefOf, neighbour, ordered, queue } from "../queue/queue.js";
import { href, navigate } from "../router.js";

export function step(item, by) {
  if (neighbour(item, by)) navigate(hrefOf(neighbour(item, by)));
}

/** Marks the document as reviewed, even with no decisions, and goes on to the next or to the list. */
export function finish(decisions) {
  decisions.markReviewed();
  if (queue.id && !neighbour(decisions.item, 1)) navigate(href("queue", { id: queue.id }));
  else step(decisions.item, 1);
}

function stepper(item) {
  function button(id, by) {
    const attributes = { id, "aria-label": t(id), "disabled": !neighbour(item, by) };
    return h("button.choice", { ...attributes, onclick: () => step(item, by) }, icon(id));
  }
  const [done, count] = [countReviewed(), queue.order.length];
  const position = h("span", t("position", { place: ordered().indexOf(item) + 1, count }));
  const progress = [bar(done / count), t("queue.left", { count: count - done })];
  return [
    count > 1 && h("div.stepper", button("previous", -1), position, button("next", 1)),
    queue.id && h("a.progress", { href: href("queue", { id: queue.id }) }, progress),
  ];
}

/** A record of a file stays in its queue, unreviewed. An archived document leaves its list. */
async function deleteDocument(decisions) {
  const [{ item }, { number }, from] = [decisions, decisions.stored, location.hash];
  const isSure = await ask(t("delete.title"), h("p", t("delete.warning")), t("delete"), "danger");
  if (!isSure || !(await decisions.delete())) return;
  const next = neighbour(item, 1) ?? neighbour(item, -1);
  for (const one of queue.items.filter((one) => one.number === number)) {
    Object.assign(one, { number: null, reviewed: false, history: [] });
  }
  if (!item.record) queue.order = queue.order.filter((index) => queue.items[index] !== item);
  if (location.hash === from) location.replace(next ? hrefOf(next) : href("archive"));
}

/** `undo` is falsy when there is nothing to undo. */
export function toolbar(decisions, undo) {
  const button = (id, onclick, disabled) => h("button.quiet", { id, onclick, disabled }, t(id));
  const hints = [hint("a"), hint("r"), hint("j k", "keys.move.short"), hint("?", "keys.more")];
  return [
    stepper(decisions.item),
    h("p.hints", hints),
    h(
      "div.actions",
      button("undo", () => undo(), !undo),
      decisions.stored.number
        ? button("delete", () => deleteDocument(decisions))
        : button("save", () => decisions.save()),
      (queue.id || queue.order.length > 1) && button("reviewed", () => finish(decisions)),
    ),
  ];
}
