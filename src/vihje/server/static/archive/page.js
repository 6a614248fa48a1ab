// The Archive page: a search, its facets and its hits. The address holds the whole search.
import { address, go } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { bindKeys } from "../keys.js";
import { speak } from "../notices.js";
import { storyKeys, storyLink } from "../stories.js";
import { byline, downloads, empty, icon, organisationLink, searchBox } from "../parts.js";
import { addressOf } from "../review/pile.js";
import { FACETS, facets, filters } from "./facets.js";

const PAGE = 20;

function snippet({ text, matches }) {
  const letters = Array.from(text);
  const cuts = [0, ...matches.flat(), letters.length];
  return cuts.slice(1).map((end, index) => {
    const part = letters.slice(cuts[index], end).join("");
    return index % 2 ? h("mark", part) : part;
  });
}

function hit(story, _, stories) {
  const named = ({ value, label, sentiment }) =>
    h(
      "li",
      organisationLink(
        value,
        sentiment && [icon(sentiment), h("span.unseen", `${t(sentiment)}: `)],
        label,
      ),
    );
  return h(
    "li.story",
    byline(story.date, story.sources, story.topics[0] && h("span", story.topics[0])),
    h("h2", { lang: story.language }, storyLink(story, stories)),
    story.later &&
      h("p.note", h("a", { href: addressOf({ number: story.later }) }, t("archive.later"))),
    h("p.snippet", { lang: story.language }, snippet(story.snippet)),
    h("ul.named", story.organisations.slice(0, 8).map(named)),
  );
}

function pager(search, offset, total) {
  const link = (label, to) =>
    h("a.button", { href: address("archive", { ...search, offset: to || null }) }, t(label));
  return h(
    "p.actions",
    offset > 0 && link("archive.newer", Math.max(0, offset - PAGE)),
    offset + PAGE < total && link("archive.older", offset + PAGE),
  );
}

function exports(search) {
  const file = (format) => ["archive/export", { ...search, format }, `vihje-search.${format}`];
  return downloads(t("archive.export"), {
    Excel: file("xlsx"),
    CSV: file("csv"),
    JSONL: file("jsonl"),
  });
}

export function emptyArchive(title) {
  return empty(
    h("h1", t(title)),
    h("p", t("archive.fill")),
    h("pre", "vihje analyze news/ --archive archive.sqlite\nvihje serve --archive archive.sqlite"),
    h("p.actions", h("a.button", { href: address("review") }, t("intake.title"))),
  );
}

export async function archive(parameters, signal) {
  const search = Object.fromEntries([
    ...["q", "from", "to"].map((name) => [name, parameters.get(name)]),
    ...FACETS.map((name) => [name, parameters.getAll(name)]),
  ]);
  const page = { offset: parameters.get("offset"), limit: PAGE };
  const found = await get("archive/search", { ...search, ...page }, signal);
  if (!found.total && !parameters.size) return emptyArchive("archive.empty");

  const total = t("documents", { count: found.total });
  speak(total);
  bindKeys({ ...storyKeys, f: () => document.querySelector(".facets a")?.focus() }, signal);

  const day = (name) =>
    h(
      "label",
      t(name),
      h("input", {
        id: name,
        name,
        type: "date",
        value: search[name]?.length === 10 && search[name],
      }),
    );
  function submit({ q, from, to }) {
    // A date field cannot show a whole month or year, so an empty one leaves that in force.
    const kept = (name) => (search[name]?.length < 10 ? search[name] : null);
    go(address("archive", { ...search, q, from: from || kept("from"), to: to || kept("to") }));
  }
  return h(
    "div.archive",
    h("h1.unseen", [t("archive"), search.q].filter(Boolean).join(": ")),
    searchBox(t("archive.search"), search.q, submit, day("from"), day("to")),
    h(
      "div.results",
      h(
        "header",
        h("p.total", total),
        filters(found.facets, search),
        found.total > 0 && exports(search),
      ),
      found.total
        ? h("ol", found.hits.map(hit))
        : empty(h("h2", t("archive.nothing")), h("p", t("archive.widen"))),
      pager(search, found.offset, found.total),
    ),
    facets(found.facets, search),
  );
}
