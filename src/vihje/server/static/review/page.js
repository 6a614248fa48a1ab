// The Review page: a document beside its findings. One row of them is current. The keys act on
// that row, and its evidence is highlighted in the text.
import { get, post } from "../api.js";
import { SENTIMENTS, icon, note, section } from "../components.js";
import { byId, h, render } from "../dom.js";
import { t } from "../i18n.js";
import { bindKeys } from "../keys.js";
import { showError } from "../notifications.js";
import { isAuthorised, project } from "../projects.js";
import { hrefOf, itemAt, queue, saveProgress } from "../queue/queue.js";
import { article } from "./article.js";
import { Decisions, settled } from "./decisions.js";
import { clearDraft, openPage } from "./open.js";
import { organisationRow } from "./organisations.js";
import { addSubject, copyButtons, presentSubjects, subjectRows } from "./subjects.js";
import { finish, step, toolbar } from "./toolbar.js";

export async function review(parameters, signal) {
  await settled();
  const item = await itemAt(parameters);
  if (!item) return openPage();
  // Bound first, so that the user can step past a document that is slow or fails.
  bindKeys({ n: () => step(item, 1), p: () => step(item, -1) }, signal);
  return editor(item, await load(item, signal), signal);
}

/** An item as the archive has it, or in the same shape from a fresh analysis. */
async function load({ number, record }, signal) {
  if (number) return get(`archive/documents/${number}`, {}, signal);
  const document = await post("analyze", { explain: true }, record, signal);
  clearDraft(record.text);
  const known = await findArchived(document, signal);
  const organisations = (document.organisations ?? []).map((organisation) => ({
    organisation,
    decided: [],
  }));
  const sources = [{ url: document.metadata.url }];
  return known || { document, organisations, sources, decisions: { subjects: {} } };
}

/** A document that was reviewed before brings its decisions. It can be read without them too. */
async function findArchived(document, signal) {
  if (!isAuthorised()) return null;
  return post("archive/documents", { only_known: true }, document, signal).catch((error) => {
    if (signal.aborted) throw error;
    showError(error, t("archive"));
  });
}

function keywords({ keywords: found, language }) {
  const words = found?.map(({ text }) => h("li", text));
  return words?.length > 0 && section(t("keywords"), h("ul.keywords", { lang: language }, words));
}

function editor(item, stored, signal) {
  const decisions = new Decisions(item, stored, update);
  const [left, findings, tools] = [h("div"), h("div.findings"), h("footer.toolbar")];
  let rows, text, current;

  const row = () => rows.find(({ id }) => id === current);
  const add = () => project().vocabulary && addSubject(decisions);
  const move = (by) => byId((rows[rows.indexOf(row()) + by] ?? row())?.id)?.focus();

  /** Decisions from earlier visits are withdrawn too: the current row's first, then the last. */
  const withdrawal = () => row()?.withdrawal || rows.findLast((one) => one.withdrawal)?.withdrawal;
  const undo = () =>
    decisions.undo(withdrawal).then((done) => signal.aborted || byId(done?.row)?.focus());

  function highlight() {
    for (const node of findings.querySelectorAll(".row")) node.ariaCurrent = node.id === current;
    return text.highlight(row()?.spans ?? []);
  }

  function select(id) {
    if (id === current) return;
    current = id;
    const first = highlight();
    const isBeside = getComputedStyle(findings).position === "sticky";
    if (isBeside) first?.scrollIntoView({ block: "nearest" });
  }

  function judge(verdict) {
    if (row()?.judge?.(verdict)) move(1);
  }

  function onkeydown(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    move(by);
  }

  function list(layer, found) {
    if (!decisions.stored.document[layer] && !found.length) {
      return note(project().layers.includes(layer) ? "layer.skipped" : `layer.${layer}`);
    }
    function entry({ id, verdict, content }) {
      const state = { "data-verdict": verdict, "aria-busy": `${decisions.pending.includes(id)}` };
      const focus = { "tabindex": -1, "data-focus": id === current, "onfocusin": () => select(id) };
      return h("li.row", { id, ...state, ...focus }, content);
    }
    return found.length ? h("ul", { onkeydown }, found.map(entry)) : note("layer.nothing");
  }

  function update() {
    const { number, reviewed, document, organisations } = decisions.stored;
    Object.assign(item, { number, reviewed });
    if (signal.aborted) return saveProgress();
    saveProgress({ place: queue.items.indexOf(item) });
    if (!text || text.number !== number) {
      text = { number, ...article(decisions.stored) };
      render(left, text.node, presentSubjects(item));
      history.replaceState(history.state, "", hrefOf(item));
    }
    const subjects = subjectRows(decisions);
    const named = organisations.map((_, index) => organisationRow(decisions, index));
    rows = [...subjects, ...named];
    current ??= (rows.find(({ verdict }) => !verdict) ?? rows[0])?.id;
    const adder = h("button.quiet", { id: "add", onclick: add }, icon("add"), t("subjects.add"));
    const more = [project().vocabulary && adder, copyButtons(decisions.stored)];
    render(
      findings,
      section(t("subjects"), list("subjects", subjects), more),
      h("div", section(t("organisations"), list("organisations", named)), keywords(document)),
    );
    render(tools, toolbar(decisions, (decisions.history.length || withdrawal()) && undo));
    highlight();
  }

  const rate = (label, index) => [index + 1, () => row()?.rate?.(label)];
  const keys = {
    j: () => move(1),
    k: () => move(-1),
    a: () => judge("accept"),
    r: () => judge("reject"),
    s: add,
    l: () => row()?.relink?.(),
    e: () => row()?.changeEvents?.(),
    x: () => row()?.remove?.(),
    d: () => finish(decisions),
    u: undo,
  };
  bindKeys({ ...keys, ...Object.fromEntries(SENTIMENTS.map(rate)) }, signal);
  update();
  return [h("div.editor", left, findings), tools];
}
