// The organisations of a document, each a row whose link and sentiment can be corrected.
import { Problem, get } from "../api.js";
import { h } from "../dom.js";
import { percent, t } from "../i18n.js";
import { SENTIMENTS, icon, organisationLink } from "../parts.js";
import { pick } from "../picker.js";
import { project } from "../projects.js";

/** The present link and its alternatives until the reader types, and then the register. */
function pickLink({ name, code, alternatives, mentions }) {
  const choice = (link) => ({ label: link.name, detail: link.code, value: link });
  const others = alternatives?.filter((link) => link.code !== code) ?? [];
  const known = code ? [{ name, code }, ...others] : others;
  const unlink = { label: t("link.unlink"), value: { code: null } };
  async function find(q, signal) {
    if (!q) return [...known.map(choice), unlink];
    if (!project().register) throw new Problem("link.unregistered");
    return (await get("register", { q, project: project().id }, signal)).map(choice);
  }
  return pick(t("link.title", { name: mentions[0]?.text ?? name }), t("link.search"), find);
}

/** The archive knows an organisation by its first mention, and by name if it has none to itself. */
function placeOf({ name, mentions }, all) {
  const start = mentions[0]?.start;
  const there = all.filter((other) => other.mentions.some((mention) => mention.start === start));
  return there.length === 1 ? { start } : { start, of: name };
}

function row(found, index, decisions) {
  const { story } = decisions;
  const { name, code, score, mentions, sentiment } = found;
  const id = `organisation-${index}`;
  const place = placeOf(found, story.document.organisations);
  const linked = story.decisions.links.includes(index);
  const rated = story.decisions.sentiments.includes(index);

  function rate(label) {
    decisions.decide(id, "sentiment", { ...place, label }, `${name}: ${t(label)}`);
  }
  async function relink() {
    const link = await pickLink(found);
    if (!link) return;
    const message = `${name}: ${link.name ?? t("link.none")}`;
    decisions.decide(id, "link", { ...place, code: link.code, name: link.name }, message);
  }
  const button = (label) =>
    h(
      `button.choice.${label}`,
      {
        "id": `${id}-${label}`,
        "title": t(label),
        "aria-label": `${t(label)}: ${name}`,
        "aria-pressed": `${sentiment?.label === label}`,
        "onclick": () => rate(label),
      },
      icon(label),
    );
  const certainty = (decided, share) =>
    decided
      ? h("span.checked", icon("accept"), t("checked"))
      : share != null && h("span", percent(share));
  const link = { id: `${id}-link`, title: t("link.change"), onclick: relink };

  return {
    id,
    spans: sentiment?.sentence ? [sentiment.sentence] : mentions,
    rate,
    relink,
    content: [
      h("h3", story.number ? organisationLink(code ?? name, name) : name),
      h("div.verdicts", SENTIMENTS.map(button)),
      h(
        "p.facts",
        sentiment &&
          h(
            "span.fact",
            h(`b.${sentiment.label}`, t(sentiment.label)),
            certainty(rated, sentiment.score),
          ),
        h(
          "span.fact",
          h(
            "button.inline",
            link,
            h("span.unseen", `${t("link.change")}: `),
            code ?? t("link.none"),
          ),
          certainty(linked, code && score < 0.9 ? score : null),
        ),
      ),
      sentiment?.sentence &&
        sentiment.label !== "neutral" &&
        h("blockquote", { lang: story.document.language }, sentiment.sentence.text),
    ],
  };
}

export function organisationRows(decisions) {
  return (decisions.story.document.organisations ?? []).map((found, i) => row(found, i, decisions));
}
