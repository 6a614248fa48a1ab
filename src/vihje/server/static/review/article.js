// A document's text with its names marked, in which any finding's evidence can be lit.
import { h } from "../dom.js";
import { LOCALES, percent, t } from "../i18n.js";
import { byline } from "../parts.js";

// A short first line, after any Markdown marks, that neither ends a sentence nor runs on.
const HEADLINE = /^(#+ |)(.{1,140}(?<![.,;:\s]))(?=\r?\n(?!\p{Ll}))/u;

function evidence({ subjects, rejected_subjects, names, organisations }) {
  return [
    names,
    [subjects, rejected_subjects].flat().map((subject) => subject?.evidence?.spans),
    organisations?.map(({ mentions, sentiment }) => [mentions, sentiment?.sentence]),
  ]
    .flat(Infinity)
    .filter(Boolean);
}

function marked(text, name, last) {
  if (!name) return h("span", text);
  const tag = `type.${name.type}` in LOCALES.en ? t(`type.${name.type}`) : name.type;
  return h(
    "span.name",
    { "data-type": name.type, "data-tag": last && tag },
    h("u", { title: name.base }, text),
  );
}

/** The headline and the paragraphs, cut wherever a finding starts or ends. Each piece is noted in `pieces`. */
function paragraphs(record, title, pieces) {
  const letters = Array.from(record.text); // Offsets count code points, and strings UTF-16 units.
  const cuts = new Set(evidence(record).flatMap(({ start, end }) => [start, end]));
  const names = new Array(letters.length);
  for (const name of record.names ?? []) names.fill(name, name.start, name.end);

  const line = record.text.match(HEADLINE);
  const [, marks, headline] = line && (!title || title === line[2]) ? line : ["", "", ""];
  let at = marks.length;
  const body = record.text.slice(at + headline.length);
  const gap = /\n\s*\n/.test(body.trim()) ? /(\n\s*\n|^\s+)/ : /(\n)/;
  return [headline, ...body.split(gap)].map((part, index) => {
    const node = h(index ? "p" : "h1");
    const stop = at + Array.from(part).length;
    for (let start = at; at < stop;) {
      if (++at < stop && !cuts.has(at)) continue;
      const name = names[start];
      const piece = marked(letters.slice(start, at).join(""), name, name?.end === at);
      pieces.push({ start, node: node.appendChild(piece) });
      start = at;
    }
    return part.trim() && node;
  });
}

/** Gives the article's node, and `light(spans)`, which marks those and gives the first mark. */
export function article({ document: record, sources }) {
  const title = record.metadata.title && `${record.metadata.title}`;
  const pieces = [];
  const [headline, ...body] = paragraphs(record, title, pieces);
  const topic = ({ label, score }) => h("li", label, score != null && h("small", percent(score)));
  const { language: lang } = record;

  const node = h(
    "article",
    record.topics?.length > 0 &&
      h("ul.kicker", { "aria-label": t("topics") }, record.topics.slice(0, 3).map(topic)),
    h("div", { lang }, headline || h(title ? "h1" : "h1.unseen", title || t("untitled"))),
    byline(record.metadata.date, sources),
    record.error && h("p.caution", t("review.error"), " ", h("span", { lang: "en" }, record.error)),
    record.text.trim()
      ? h("div.prose", { lang }, body)
      : h("p.note", t(title ? "review.headline" : "review.blank")),
  );

  function light(spans) {
    const lit = ({ start }) => spans.some((span) => span.start <= start && start < span.end);
    return pieces.filter((piece) => piece.node.classList.toggle("lit", lit(piece)))[0]?.node;
  }
  return { node, light };
}
