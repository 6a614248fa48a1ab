// The Archive page: a search, its facets and its hits. The URL holds the whole search.
import { get } from "../api.js";
import * as ui from "../components.js";
import { byId, h } from "../dom.js";
import { t } from "../i18n.js";
import { bindKeys, listKeys } from "../keys.js";
import { announce, explain } from "../notifications.js";
import { storyLink } from "../queue/queue.js";
import { href, navigate, route } from "../router.js";
import { FACET_NAMES, facets, filters } from "./facets.js";

const LIMIT = 20;
const SORTS = ["newest", "relevance", "uncertain"];
const FIELDS = ["q", "from", "to"];
const FORMATS = { Excel: "xlsx", CSV: "csv", JSONL: "jsonl" };

function searchOf(parameters) {
  const search = Object.fromEntries([
    ...[...FIELDS, "sort"].map((name) => [name, parameters.get(name)]),
    ...FACET_NAMES.map((name) => [name, parameters.getAll(name)]),
  ]);
  return { ...search, sentiment: search.sentiment.map((label) => label.toLowerCase()) };
}

/** A filter that the server refuses leaves the page in place, so that it can be removed. */
async function find(search, offset, signal) {
  const found = await get("archive/search", { ...search, offset, limit: LIMIT }, signal).catch(
    (error) => {
      if (error.status !== 400) throw error;
      return { total: 0, hits: [], facets: {}, error: Object.assign(error, { code: "filter" }) };
    },
  );
  const isPastEnd = found.total && !found.hits.length; // as after deleting the last page's last hit
  return isPastEnd ? find(search, Math.floor((found.total - 1) / LIMIT) * LIMIT, signal) : found;
}

/** What has been typed into the form and not yet sent. */
function unsent() {
  const changed = FIELDS.map(byId).filter((input) => input.value !== input.defaultValue);
  return Object.fromEntries(changed.map(({ name, value }) => [name, value]));
}

/** Adds that to a link to another search, as the link is followed. */
function keepUnsent({ target }) {
  const link = target.closest(".facets a, a.chip");
  if (link) link.href = href("archive", { ...searchOf(route(link.hash).parameters), ...unsent() });
}

function snippet({ text, matches }) {
  const letters = Array.from(text);
  const cuts = [0, ...matches.flat(), letters.length];
  return cuts.slice(1).map((end, index) => {
    const part = letters.slice(cuts[index], end).join("");
    return index % 2 ? h("mark", part) : part;
  });
}

function organisation({ value, label, sentiment, events }) {
  const mark = sentiment && [ui.icon(sentiment), h("span.sr-only", `${t(sentiment)}: `)];
  return h("li", ui.organisationLink(value, mark, label), ui.events(events));
}

function hit(story, _, stories) {
  const { language: lang, topics, organisations, later } = story;
  const others = organisations.length - 8;
  return h(
    "li.story",
    ui.byline(
      story.date,
      story.sources,
      !story.date && h("span", t("undated")),
      topics[0] && h("span", topics[0]),
    ),
    h("h2", { lang }, storyLink(story, stories)),
    later && h("p.note", h("a", { href: href("review", { number: later }) }, t("archive.later"))),
    h("p.snippet", { lang }, snippet(story.snippet)),
    h("ul.named", organisations.slice(0, 8).map(organisation), others > 0 && h("li", `+${others}`)),
  );
}

function pager(search, { offset, total }) {
  const link = (label, to) =>
    h("a.button", { href: href("archive", { ...search, offset: to || null }) }, t(label));
  const previous = offset > 0 && link("archive.previous", Math.max(0, offset - LIMIT));
  return h("p.actions", previous, offset + LIMIT < total && link("archive.next", offset + LIMIT));
}

export function emptyArchive(title) {
  return ui.empty(
    h("h1", t(title)),
    h("p", t("archive.fill")),
    h("pre", "vihje analyze news/ --archive archive.sqlite\nvihje serve --archive archive.sqlite"),
    h("p.actions", h("a.button", { href: href("review") }, t("open.title"))),
  );
}

export async function archive(parameters, signal) {
  const search = searchOf(parameters);
  const found = await find(search, parameters.get("offset"), signal);
  if (!found.total && !parameters.size) return emptyArchive("archive.empty");

  const total = t("stories", { count: found.total });
  announce(total);
  bindKeys({ ...listKeys, f: () => document.querySelector(".facets a")?.focus() }, signal);

  const currentSearch = () => ({ ...search, ...unsent() });
  const submit = (changes) => navigate(href("archive", { ...currentSearch(), ...changes }));
  function dateField(name) {
    const value = /^\d{4}-\d\d-\d\d$/.test(search[name]) && search[name]; // It cannot show a month.
    return h(
      "label",
      t(name),
      h("input", { id: name, name, type: "date", max: "9999-12-31", value }),
    );
  }
  const sorts = Object.fromEntries(SORTS.map((sort) => [sort, t(`sort.${sort}`)]));
  const tools = [
    ui.menu("sort", sorts, search.sort, (sort) => submit({ sort })),
    ui.exportButtons("vihje-search", "archive/export", search, FORMATS),
  ];
  const restart = h("p.actions", h("a.button", { href: href("archive") }, t("restart")));
  const advice = found.error ? [explain(found.error), restart] : h("p", t("archive.widen"));
  return h(
    "div.archive",
    { onclick: keepUnsent },
    h("h1.sr-only", [t("archive"), search.q].filter(Boolean).join(": ")),
    ui.searchBox(t("archive.search"), search.q, () => submit(), dateField("from"), dateField("to")),
    h("p.note", t("archive.syntax")),
    facets(found.facets, search, currentSearch),
    h(
      "div.results",
      h("header", h("p.total", total), filters(found.facets, search), found.total > 0 && tools),
      found.total ? h("ol", found.hits.map(hit)) : ui.empty(h("h2", t("archive.nothing")), advice),
      pager(search, found),
    ),
  );
}
