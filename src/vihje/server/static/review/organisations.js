// A document's organisations, each a row whose link, sentiment and events can be corrected.
import { Problem, get } from "../api.js";
import { SENTIMENTS, choiceButton, events, icon, organisationLink } from "../components.js";
import { ask, h } from "../dom.js";
import { has, keysUnder, percent, t } from "../i18n.js";
import { pick } from "../picker.js";
import { project } from "../projects.js";

/** The present link and its alternatives until the user types, and then the register. */
function pickLink({ name, code, alternatives }, mention) {
  const choice = (link) => ({ label: link.name, detail: link.code, value: link });
  const others = alternatives?.filter((link) => link.code !== code) ?? [];
  const known = code ? [{ name, code }, ...others] : others;
  const unlink = { label: t("link.unlink"), value: { code: null } };
  async function find(q, signal) {
    if (!q) return [...known.map(choice), unlink];
    if (!project().register) throw new Problem({ code: "no-register" });
    return (await get("register", { q }, signal)).map(choice);
  }
  return pick(t("link.title", { name: mention?.text ?? name }), t("link.search"), find);
}

/** Resolves to the kinds of event that the user has ticked, unless the dialog is cancelled. */
async function pickEvents(name, kinds) {
  const box = (value) => h("input", { type: "checkbox", value, checked: kinds.includes(value) });
  const boxes = keysUnder("event.").map(box);
  const labels = h(
    "div.checkboxes",
    boxes.map((one) => h("label", one, t(`event.${one.value}`))),
  );
  const isSaved = await ask(t("events.title", { name }), labels, t("events.save"));
  return isSaved && boxes.filter(({ checked }) => checked).map(({ value }) => value);
}

export function organisationRow(decisions, index) {
  const { stored } = decisions;
  const { organisation, decided } = stored.organisations[index];
  const { name, code, score, sentiment, status } = organisation;
  const id = `organisation-${index}`;
  const mentions = [...(organisation.title_mentions ?? []), ...organisation.mentions];
  const kinds = organisation.events?.map(({ kind }) => kind) ?? [];
  const sentence = [organisation.events, sentiment].flat().find((one) => one?.sentence)?.sentence;
  const isRemoved = decided.includes("removed");

  const decide = (kind, body, what) =>
    decisions.decide(id, kind, { index, ...body }, `${name}: ${what}`);
  const withdraw = (kind) => decide(kind, { undo: true }, t("withdrawn"));
  const actions = {
    rate: (label) => decide("sentiment", { label }, t(label)),
    remove: () =>
      isRemoved ? withdraw("removed") : decide("removed", {}, t("organisation.remove")),
    async relink() {
      const link = await pickLink(organisation, mentions[0]);
      if (link) decide("link", { code: link.code, name: link.name }, link.name ?? t("link.none"));
    },
    async changeEvents() {
      const chosen = await pickEvents(name, kinds);
      if (chosen) decide("events", { kinds: chosen }, t("events"));
    },
  };

  const toggle = (style, label, isPressed, onclick) =>
    choiceButton(`${id}-${style}`, style, label, name, isPressed, onclick);
  const rating = (label) =>
    toggle(label, t(label), sentiment?.label === label, () => actions.rate(label));
  const inline = (key, onclick, ...children) =>
    h(
      "button.inline",
      { id: `${id}-${key}`, title: t(key), onclick },
      h("span.sr-only", `${t(key)}: `),
      children,
    );

  /** A finding with its score, or with a mark that it was decided, which withdraws the decision. */
  function fact(kind, shown, probability) {
    const mark = h("span.checked", icon("accept"), t("checked"));
    const certainty = probability != null && h("span", percent(probability));
    const withdrawal = inline(`withdraw.${kind}`, () => withdraw(kind), mark);
    return h("span.fact", shown, decided.includes(kind) ? withdrawal : certainty);
  }
  const facts = h(
    "p.facts",
    sentiment && fact("sentiment", h(`b.${sentiment.label}`, t(sentiment.label)), sentiment.score),
    fact(
      "link",
      inline("link.change", actions.relink, code ?? t("link.none")),
      code && score < 0.9 ? score : null,
    ),
    has(`digest.status.${status}`) && h("span.negative", t(`digest.status.${status}`)),
    fact(
      "events",
      inline(
        "events.change",
        actions.changeEvents,
        kinds.length ? events(kinds) : t("events.none"),
      ),
    ),
  );
  const isQuoted = sentence && (kinds.length > 0 || sentiment?.label !== "neutral");
  const quote = isQuoted && h("blockquote", { lang: stored.document.language }, sentence.text);
  const removal = toggle("reject", t("organisation.remove"), isRemoved, actions.remove);

  return {
    id,
    ...actions,
    verdict: isRemoved && "reject",
    spans: sentence ? [sentence] : mentions,
    withdrawal: decided.length > 0 && {
      row: id,
      kind: decided.at(-1),
      body: { index, undo: true },
    },
    content: [
      h("h3", stored.number && !isRemoved ? organisationLink(code ?? name, name) : name),
      h("div.verdicts", !isRemoved && SENTIMENTS.map(rating), removal),
      !isRemoved && [facts, quote],
    ],
  };
}
