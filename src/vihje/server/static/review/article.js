// A document's title and text with the names marked. Any finding's evidence can be highlighted.
import { Problem } from "../api.js";
import { byline } from "../components.js";
import { h } from "../dom.js";
import { has, percent, t } from "../i18n.js";
import { explain } from "../notifications.js";

// A short first line, after any Markdown marks, that neither ends a sentence nor runs on.
const HEADLINE = /^(#+ |)(.{1,140}(?<![.,;:\s]))(?=\r?\n(?!\p{Ll}))/u;

function allSpans({ subjects, rejected_subjects, names, title_names, organisations }) {
  const sentences = ({ sentiment, events }) =>
    [sentiment, events].flat().map((one) => one?.sentence);
  return [
    [names, title_names],
    [subjects, rejected_subjects].flat().map((subject) => subject?.evidence?.spans),
    organisations?.map((one) => [one.mentions, one.title_mentions, sentences(one)]),
  ]
    .flat(Infinity)
    .filter(Boolean);
}

function segment(text, name, isLast) {
  if (!name) return h("span", text);
  const tag = has(`type.${name.type}`) ? t(`type.${name.type}`) : name.type;
  const attributes = { "data-type": name.type, "data-tag": isLast && tag };
  return h("span.name", attributes, h("u", { title: name.base }, text));
}

/**
 * Gives a function that takes the next part of the text or the title, and cuts it wherever a
 * finding starts or ends. Offsets count code points, unlike JavaScript's strings.
 */
function segmenter(record, field, segments, at = 0) {
  const spans = allSpans(record).filter((span) => (span.field ?? "text") === field);
  const cuts = new Set(spans.flatMap(({ start, end }) => [start, end]));
  const names = new Array(Math.max(record.text.length, `${record.metadata.title}`.length));
  for (const name of spans.filter(({ type }) => type)) names.fill(name, name.start, name.end);
  return (part) => {
    const [letters, offset, first] = [Array.from(part), at, segments.length];
    for (let start = at; at < offset + letters.length;) {
      if (++at < offset + letters.length && !cuts.has(at)) continue;
      const text = letters.slice(start - offset, at - offset).join("");
      segments.push({ field, start, node: segment(text, names[start], names[start]?.end === at) });
      start = at;
    }
    return segments.slice(first).map(({ node }) => node);
  };
}

/** The headline's nodes, and the paragraphs. A text's first line may be its headline. */
function content(record, title, segments) {
  const isRepeated = title && record.text.split(/\r?\n/, 1)[0] === title;
  const line = isRepeated ? [title, "", title] : record.text.match(HEADLINE);
  const [, marks, first] = line && (!title || title === line[2]) ? line : ["", "", ""];
  const cut = segmenter(record, "text", segments, marks.length);
  const headline = first ? cut(first) : segmenter(record, "title", segments)(title);
  const body = record.text.slice(marks.length + first.length);
  const gap = /\n\s*\n/.test(body.trim()) ? /(\n\s*\n|^\s+)/ : /(\n)/;
  const paragraphs = body.split(gap).map((part) => h("p", cut(part)));
  return [headline, paragraphs.filter((node) => node.textContent.trim())];
}

/** Gives the article's node, and `highlight(spans)`, which returns the first highlighted node. */
export function article({ document: record, sources }) {
  const { language: lang, error: detail, error_code: code, topics } = record;
  const title = `${record.metadata.title ?? ""}`;
  const segments = [];
  const [headline, paragraphs] = content(record, title, segments);
  const topic = ({ label, score }) => h("li", label, score != null && h("small", percent(score)));
  const node = h(
    "article",
    topics?.length > 0 &&
      h("ul.topics", { "aria-label": t("topics") }, topics.slice(0, 3).map(topic)),
    headline.length ? h("h1", { lang }, headline) : h("h1.sr-only", t("untitled")),
    byline(record.metadata.date, sources),
    detail && h("div.warning", explain(new Problem({ code: code ?? "failed", detail }))),
    paragraphs.length
      ? h("div.prose", { lang }, paragraphs)
      : !detail && h("p.note", t(title ? "review.headline" : "problem.scanned")),
  );

  function highlight(spans) {
    const isIn = ({ field, start }) =>
      spans.some(
        (span) => (span.field ?? "text") === field && span.start <= start && start < span.end,
      );
    return segments.filter((one) => one.node.classList.toggle("highlight", isIn(one)))[0]?.node;
  }
  return { node, highlight };
}
