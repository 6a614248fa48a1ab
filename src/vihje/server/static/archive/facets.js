// What a search can be narrowed by. Every choice is a link, so Back takes it back.
import { address } from "../address.js";
import { h } from "../dom.js";
import { date, number, t } from "../i18n.js";
import { icon, section, sentiment } from "../parts.js";

export const FACETS = ["sentiment", "organisation", "topic", "subject"];
const TITLES = {
  sentiment: "sentiment",
  organisation: "organisations",
  topic: "topics",
  subject: "subjects",
};

function choice(id, label, count, chosen, search) {
  const attributes = { id, "href": address("archive", search), "aria-current": `${chosen}` };
  return h(
    "li",
    h("a", attributes, h("span", label), h("small", number(count)), chosen && icon("reject")),
  );
}

function facet(name, values, search) {
  function one({ value, label, count }) {
    const chosen = search[name].includes(value);
    const next = chosen
      ? search[name].filter((other) => other !== value)
      : [...search[name], value];
    const shown = name === "sentiment" ? sentiment(value) : label;
    return choice(`${name}-${encodeURIComponent(value)}`, shown, count, chosen, {
      ...search,
      [name]: next,
    });
  }
  return values.length > 0 && section(t(TITLES[name]), h("ul.tally", values.map(one)));
}

function dates(values, search) {
  function one({ value, count }) {
    const chosen = search.from === value && search.to === value;
    const period = chosen ? null : value;
    return choice(`date-${value}`, date(value), count, chosen, {
      ...search,
      from: period,
      to: period,
    });
  }
  return values.length > 0 && section(t("date"), h("ul.tally", values.map(one).reverse()));
}

export function facets(found, search) {
  const sections = FACETS.map((name) => facet(name, found[name], search));
  return h(
    "aside.facets",
    { "aria-label": t("archive.facets") },
    sections,
    dates(found.date, search),
  );
}

/** The filters in force, each a link that drops it. */
export function filters(found, search) {
  const chip = (label, without) =>
    h(
      "li",
      h(
        "a.chip",
        { href: address("archive", { ...search, ...without }), title: t("archive.drop") },
        label,
        icon("reject"),
      ),
    );
  const chips = FACETS.flatMap((name) =>
    search[name].map((value) => {
      const label =
        name === "sentiment" ? t(value) : found[name].find((one) => one.value === value)?.label;
      return chip(label ?? value, { [name]: search[name].filter((other) => other !== value) });
    }),
  );
  const { from, to } = search;
  const period = [...new Set([from, to])].map((day) => (day ? date(day) : "…")).join(" – ");
  if (from || to) chips.push(chip(period, { from: null, to: null }));
  return chips.length > 0 && h("ul.chips", chips);
}
