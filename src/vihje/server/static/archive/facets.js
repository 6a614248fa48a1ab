// What a search can be narrowed by. Every choice is a link, so Back undoes it.
import { get } from "../api.js";
import { icon, section, sentiment } from "../components.js";
import { h } from "../dom.js";
import { date, number, t } from "../i18n.js";
import { pick } from "../picker.js";
import { href, navigate } from "../router.js";

/** Each facet's title, and how to show a value that has no label of its own. */
const FACETS = {
  sentiment: ["sentiment", (value) => t(value)],
  event: ["events", (value) => t(`event.${value}`)],
  organisation: ["organisations"],
  topic: ["topics"],
  subject: ["subjects"],
  review: ["review", (value) => t(`review.${value}`)],
  date: ["date", date],
};
export const FACET_NAMES = Object.keys(FACETS);

const labelOf = (name, value, label) => FACETS[name][1]?.(value) ?? label ?? value;

function toggled(search, name, value) {
  const others = search[name].filter((other) => other !== value);
  return { ...search, [name]: others.length < search[name].length ? others : [...others, value] };
}

/** The facet shows only the commonest organisations. Any other is found by typing. */
function otherOrganisation(currentSearch) {
  const choice = ({ value, label, code }) => ({ label, detail: code, value });
  const find = async (q, signal) => (await get("archive/organisations", { q }, signal)).map(choice);
  async function onclick() {
    const value = await pick(t("organisations"), t("organisation.search"), find);
    if (value) navigate(href("archive", toggled(currentSearch(), "organisation", value)));
  }
  return h("button.quiet", { id: "other", onclick }, icon("add"), t("archive.other"));
}

function facet(name, values, search, currentSearch) {
  function entry({ value, label, count }) {
    const isChosen = search[name].includes(value);
    const shown = h("span", name === "sentiment" ? sentiment(value) : labelOf(name, value, label));
    const link = {
      id: `${name}-${encodeURIComponent(value)}`,
      href: href("archive", toggled(search, name, value)),
    };
    const parts = [shown, h("small", number(count)), isChosen && icon("reject")];
    return h("li", h("a", { ...link, "aria-current": `${isChosen}` }, parts));
  }
  const list = h("ul.counts", (name === "date" ? values.toReversed() : values).map(entry));
  const more = name === "organisation" && otherOrganisation(currentSearch);
  return values.length > 0 && section(t(FACETS[name][0]), list, more);
}

/** Beside the results in a wide window, and folded above them in a narrow one. */
export function facets(found, search, currentSearch) {
  const open = matchMedia("(width >= 52rem)").matches;
  const sections = FACET_NAMES.map((name) => facet(name, found[name] ?? [], search, currentSearch));
  return h("details.facets", { open }, h("summary", t("archive.facets")), h("div", sections));
}

/** The filters in force, each a link that removes it. */
export function filters(found, search) {
  const chip = (label, without) =>
    h(
      "li",
      h(
        "a.chip",
        { href: href("archive", without), title: t("archive.drop") },
        label,
        icon("reject"),
      ),
    );
  const chips = FACET_NAMES.flatMap((name) =>
    search[name].map((value) => {
      const label = found[name]?.find((one) => one.value === value)?.label;
      return chip(labelOf(name, value, label), toggled(search, name, value));
    }),
  );
  const { from, to } = search;
  const period = [...new Set([from, to])].map((day) => (day ? date(day) : "…")).join(" – ");
  if (from || to) chips.push(chip(period, { ...search, from: null, to: null }));
  return chips.length > 0 && h("ul.chips", chips);
}
