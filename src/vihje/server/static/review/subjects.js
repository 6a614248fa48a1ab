// The suggested subjects, each a row to accept or reject.
import { get } from "../api.js";
import { h } from "../dom.js";
import { percent, t } from "../i18n.js";
import { bar, icon } from "../parts.js";
import { pick } from "../picker.js";
import { project } from "../projects.js";

const rowId = (uri) => `subject-${encodeURIComponent(uri)}`;

function decide(decisions, { uri, label }, verdict) {
  const message = t(`subjects.${verdict === "add" ? "accept" : verdict}`, { label: label ?? uri });
  decisions.decide(rowId(uri), "subjects", { uri, label, verdict }, message);
}

function reasons({ spans = [], words = [], documents = [] } = {}) {
  const quoted = new Set(
    [...spans.map(({ text }) => text), ...words].map((word) => word.toLowerCase()),
  );
  if (quoted.size) return [...quoted].slice(0, 5).join(", ");
  return documents.length > 0 && t("subjects.similar", { count: documents.length });
}

function row(subject, decisions) {
  const id = rowId(subject.uri);
  const verdict = decisions.story.decisions.subjects[subject.uri];
  const label = subject.label ?? subject.uri;
  const button = (choice) =>
    h(
      `button.choice.${choice}`,
      {
        "id": `${id}-${choice}`,
        "title": t(choice),
        "aria-label": `${t(choice)}: ${label}`,
        "aria-pressed": `${verdict === choice}`,
        "onclick": () => decide(decisions, subject, verdict === choice ? "undo" : choice),
      },
      icon(choice),
    );
  return {
    id,
    verdict,
    spans: subject.evidence?.spans ?? [],
    judge: (choice) => decide(decisions, subject, choice),
    content: [
      h("h3", { title: subject.uri }, label),
      h("div.verdicts", button("accept"), button("reject")),
      h(
        "p.facts",
        subject.score != null && h("span.score", bar(subject.score), percent(subject.score)),
        h("span", reasons(subject.evidence)),
      ),
    ],
  };
}

/** Best first whatever their verdict, so that no row moves when it is decided. */
export function subjectRows(decisions) {
  const { subjects, rejected_subjects } = decisions.story.document;
  return [...(subjects ?? []), ...(rejected_subjects ?? [])]
    .filter(({ uri }) => uri)
    .sort((a, b) => (b.score ?? -1) - (a.score ?? -1) || a.uri.localeCompare(b.uri))
    .map((subject) => row(subject, decisions));
}

export async function addSubject(decisions) {
  const language = project().label_language ?? decisions.story.document.language;
  async function find(q, signal) {
    const found = q ? await get("vocabulary", { q, language, project: project().id }, signal) : [];
    return found.map((concept) => ({
      label: concept.label,
      detail: concept.notation,
      value: concept,
    }));
  }
  const concept = await pick(t("subjects.add"), t("subjects.search"), find);
  if (concept) decide(decisions, concept, "add");
}
