// The strip under a document: stepping through the pile, the keys, and what can be done to the whole.
import { address, go } from "../address.js";
import { answer, h, modal } from "../dom.js";
import { t } from "../i18n.js";
import { hint } from "../keys.js";
import { icon } from "../parts.js";
import { addressOf, pile, setPile } from "./pile.js";

export function step(item, by) {
  const other = pile[pile.indexOf(item) + by];
  if (other) go(addressOf(other));
}

export function stepper(item) {
  const place = pile.indexOf(item);
  const button = (name, by) =>
    h(
      "button.choice",
      {
        "id": name,
        "aria-label": t(name),
        "disabled": !pile[place + by],
        "onclick": () => step(item, by),
      },
      icon(name),
    );
  const position = h("span", t("position", { place: place + 1, count: pile.length }));
  return pile.length > 1 && h("div.stepper", button("previous", -1), position, button("next", 1));
}

async function erase(decisions) {
  const form = h(
    "form.actions",
    { method: "dialog" },
    h("button", t("cancel")),
    h("button.danger", { value: "yes" }, t("erase")),
  );
  if (!(await answer(modal(t("erase.title"), h("p", t("erase.warning")), form)))) return;
  const from = location.hash;
  decisions.erase(() => {
    const { item } = decisions;
    const place = pile.indexOf(item);
    const rest = setPile(pile.filter(({ number }) => number !== item.number));
    const next = rest[place] ?? rest.at(-1);
    if (location.hash === from) location.replace(next ? addressOf(next) : address("archive"));
  });
}

export function toolbar(decisions, undo) {
  const button = (id, onclick, disabled) => h("button.quiet", { id, onclick, disabled }, t(id));
  return [
    stepper(decisions.item),
    h(
      "p.hints",
      hint("a"),
      hint("r"),
      hint("j k", "keys.move.short"),
      hint("s"),
      hint("1 2 3", "sentiment"),
      hint("l"),
    ),
    h(
      "div.actions",
      button("undo", undo, !decisions.history.length),
      decisions.story.number
        ? button("erase", () => erase(decisions))
        : button("keep", () => decisions.keep()),
    ),
  ];
}
