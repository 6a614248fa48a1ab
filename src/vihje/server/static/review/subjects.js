// The suggested subjects, each a row to accept or reject, and copying the accepted ones.
import { get } from "../api.js";
import { bar, buttonGroup, choiceButton, section } from "../components.js";
import { byId, closeButton, h, modal } from "../dom.js";
import { percent, t } from "../i18n.js";
import { toast } from "../notifications.js";
import { pick } from "../picker.js";
import { project } from "../projects.js";

const rowId = (uri) => `subject-${encodeURIComponent(uri)}`;

function decide(decisions, { uri, label }, verdict) {
  const message = t(`subjects.${verdict}`, { label: label ?? uri });
  return decisions.decide(rowId(uri), "subjects", { uri, label, verdict }, message);
}

function evidence({ spans = [], words = [], documents = [] } = {}) {
  const quoted = [...spans.map(({ text }) => text), ...words].map((word) => word.toLowerCase());
  if (quoted.length) return [...new Set(quoted)].slice(0, 5).join(", ");
  return documents.length > 0 && t("subjects.similar", { count: documents.length });
}

function row(subject, decisions) {
  const { uri, label = uri, score } = subject;
  const [id, verdict] = [rowId(uri), decisions.stored.decisions.subjects[uri]];
  function button(choice) {
    const onclick = () => decide(decisions, subject, verdict === choice ? "undo" : choice);
    return choiceButton(`${id}-${choice}`, choice, t(choice), label, verdict === choice, onclick);
  }
  const scored = score != null && h("span.score", bar(score), percent(score));
  return {
    id,
    verdict,
    spans: subject.evidence?.spans ?? [],
    withdrawal: verdict && { row: id, kind: "subjects", body: { uri, verdict: "undo" } },
    judge: (choice) => decide(decisions, subject, choice),
    content: [
      h("h3", { title: uri }, label),
      h("div.verdicts", button("accept"), button("reject")),
      h("p.facts", scored, h("span", evidence(subject.evidence))),
    ],
  };
}

/** Best first whatever their verdict, so that no row moves when it is decided. */
export function subjectRows(decisions) {
  const { subjects, rejected_subjects } = decisions.stored.document;
  return [...(subjects ?? []), ...(rejected_subjects ?? [])]
    .filter(({ uri }) => uri)
    .sort((a, b) => (b.score ?? -1) - (a.score ?? -1) || a.uri.localeCompare(b.uri))
    .map((subject) => row(subject, decisions));
}

export async function addSubject(decisions) {
  const language = project().label_language ?? decisions.stored.document.language;
  const choice = (value) => ({ label: value.label, detail: value.notation, value });
  async function find(q, signal) {
    return q ? (await get("vocabulary", { q, language }, signal)).map(choice) : [];
  }
  const concept = await pick(t("subjects.add"), t("subjects.search"), find);
  if (concept && (await decide(decisions, concept, "accept"))) byId(rowId(concept.uri))?.focus();
}

/** The headings that a catalogue record came with. */
export function presentSubjects({ record }) {
  const present = record?.subjects?.filter(({ label, score }) => label && score == null) ?? [];
  const labels = present.map(({ label }) => h("li", label));
  return labels.length > 0 && section(t("subjects.present"), h("ul.keywords", labels));
}

/** Browsers give the clipboard only to HTTPS and localhost. Elsewhere the text is shown selected. */
async function copy(lines) {
  const text = lines.join("\n");
  try {
    await navigator.clipboard.writeText(text);
    toast(t("copy.done"));
  } catch {
    const area = h("textarea", { "readonly": true, "rows": 8, "aria-label": t("copy") }, text);
    modal(t("copy"), area, closeButton("close"));
    area.select();
  }
}

export function copyButtons({ number, document, decisions }) {
  const accepted = document.subjects?.filter(({ uri }) => decisions.subjects[uri] === "accept");
  const actions = {
    [t("copy.labels")]: () => copy(accepted.map(({ label, uri }) => label ?? uri)),
    [t("copy.uris")]: () => copy(accepted.map(({ uri }) => uri)),
    Aleph: async () => copy(await get(`archive/documents/${number}/marc`)),
  };
  return accepted?.length > 0 && buttonGroup(t("copy"), actions);
}
