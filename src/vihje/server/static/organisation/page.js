// The Organisation page: one organisation's coverage, or a list to choose one from.
import { address, go } from "../address.js";
import { get } from "../api.js";
import { emptyArchive } from "../archive/page.js";
import { h } from "../dom.js";
import { number, t } from "../i18n.js";
import { bindKeys } from "../keys.js";
import {
  SENTIMENTS,
  bar,
  byline,
  note,
  organisationLink,
  searchBox,
  section,
  sentiment,
} from "../parts.js";
import { storyKeys, storyLink } from "../stories.js";
import { chart, legend } from "./chart.js";

function ranking(organisations) {
  const most = Math.max(...organisations.map(({ count }) => count));
  const one = ({ value, label, count }) =>
    h(
      "li",
      organisationLink(value, h("span", label), bar(count / most), h("small", number(count))),
    );
  return h("ol.tally", organisations.map(one));
}

async function directory(q, signal) {
  const found = await get("archive/organisations", { q, limit: 30 }, signal);
  if (!found.length && !q) return emptyArchive("organisation.empty");
  return h(
    "div.directory",
    h("h1", t("organisation.title")),
    searchBox(t("organisation.search"), q, (values) => go(address("organisation", values))),
    section(t("organisation.most"), found.length ? ranking(found) : note("organisation.nothing")),
  );
}

function totals({ value, total, coverage }) {
  const figure = (label, count, filter) =>
    h(
      "li",
      h(
        "a",
        { href: address("archive", { organisation: value, ...filter }) },
        h("strong", number(count)),
        label,
      ),
    );
  const sum = (kind) => coverage.reduce((count, period) => count + period[kind], 0);
  return h(
    "ul.totals",
    figure(h("span", t("organisation.total", { count: total })), total),
    SENTIMENTS.map((kind) => figure(sentiment(kind), sum(kind), { sentiment: kind })),
  );
}

function badNews(story, _, stories) {
  return h(
    "li.story",
    byline(story.date, story.sources),
    h("h3", storyLink(story, stories)),
    story.sentence && h("blockquote", story.sentence),
  );
}

export async function organisation(parameters, signal) {
  if (!parameters.get("value")) return directory(parameters.get("q"), signal);
  const found = await get("archive/organisation", Object.fromEntries(parameters), signal);
  const { label, code, negative, alongside } = found;
  bindKeys(storyKeys, signal);
  return h(
    "div.profile",
    h(
      "header",
      h(
        "div",
        h("p.byline", code ? t("organisation.code", { code }) : t("link.none")),
        h("h1", label),
      ),
      totals(found),
    ),
    section(t("coverage"), chart(found), legend(found)),
    h(
      "div.columns",
      section(
        t("organisation.negative"),
        negative.length ? h("ol", negative.map(badNews)) : note("organisation.calm"),
      ),
      section(
        t("organisation.alongside"),
        alongside.length ? ranking(alongside) : note("organisation.alone"),
      ),
    ),
  );
}
