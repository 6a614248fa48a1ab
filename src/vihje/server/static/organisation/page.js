// The Organisation page: one organisation's coverage, or a list to choose one from.
import { get } from "../api.js";
import { emptyArchive } from "../archive/page.js";
import * as ui from "../components.js";
import { h } from "../dom.js";
import { number, t } from "../i18n.js";
import { bindKeys, listKeys } from "../keys.js";
import { storyLink } from "../queue/queue.js";
import { href, navigate } from "../router.js";
import { chart, legend } from "./chart.js";

/** Counts as bars. `link(value)` is where each leads, and `empty` the message for none. */
function ranking(counts, empty, link = (value) => href("organisation", { value })) {
  const most = Math.max(...counts.map(({ count }) => count));
  function entry({ value, label, count }) {
    const parts = [h("span", label), ui.bar(count / most), h("small", number(count))];
    return h("li", h("a", { href: link(value) }, parts));
  }
  return counts.length ? h("ol.counts", counts.map(entry)) : ui.note(empty);
}

async function directory(q, signal) {
  const found = await get("archive/organisations", { q, limit: 30 }, signal);
  if (!found.length && !q) return emptyArchive("organisation.empty");
  return h(
    "div.directory",
    h("h1", t("organisation.title")),
    ui.searchBox(t("organisation.search"), q, (q) => navigate(href("organisation", { q }))),
    ui.section(t("organisation.most"), ranking(found, "organisation.nothing")),
  );
}

function totals({ total, sentiments }, stories) {
  const count = (label) => sentiments.find(({ value }) => value === label)?.count ?? 0;
  const figure = (label, count, filter) =>
    h("li", h("a", { href: stories(filter) }, h("strong", number(count)), label));
  return h(
    "ul.totals",
    figure(h("span", t("organisation.total", { count: total })), total),
    ui.SENTIMENTS.map((one) => figure(ui.sentiment(one), count(one), { sentiment: one })),
  );
}

function badNews(story, _, stories) {
  return h(
    "li.story",
    ui.byline(story.date, story.sources, ui.events(story.events)),
    h("h3", storyLink(story, stories)),
    story.sentence && story.sentence !== story.title && h("blockquote", story.sentence),
  );
}

export async function organisation(parameters, signal) {
  if (!parameters.get("value")) return directory(parameters.get("q"), signal);
  const found = await get("archive/organisation", { value: parameters.get("value") }, signal);
  const { value, label, code, negative, alongside } = found;
  const stories = (filter) => href("archive", { organisation: value, ...filter });
  const events = found.events.map((one) => ({ ...one, label: t(`event.${one.value}`) }));
  const link = h("p.byline", code ? t("organisation.code", { code }) : t("link.none"));
  const news = negative.length
    ? h("ol", negative.map(badNews))
    : ui.note("organisation.negative.none");
  bindKeys(listKeys, signal);
  return h(
    "div.profile",
    h("header", h("div", link, h("h1", label)), totals(found, stories)),
    ui.section(t("coverage"), found.coverage.length > 0 && chart(found), legend(found)),
    h(
      "div.columns",
      ui.section(t("organisation.negative"), news),
      h(
        "div",
        ui.section(
          t("events"),
          ranking(events, "events.none", (event) => stories({ event })),
        ),
        ui.section(t("organisation.alongside"), ranking(alongside, "organisation.alongside.none")),
      ),
    ),
  );
}
