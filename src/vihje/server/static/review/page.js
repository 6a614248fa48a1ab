// The Review page: a document beside its findings. One row of them is current, the keys act on that
// row, and its evidence is lit in the text.
import { byId, h, redraw } from "../dom.js";
import { t } from "../i18n.js";
import { bindKeys } from "../keys.js";
import { SENTIMENTS, icon, note, section } from "../parts.js";
import { project } from "../projects.js";
import { article } from "./article.js";
import { Decisions, settled } from "./decisions.js";
import { intake } from "./intake.js";
import { organisationRows } from "./organisations.js";
import { addressOf, itemAt, storyOf } from "./pile.js";
import { addSubject, subjectRows } from "./subjects.js";
import { step, toolbar } from "./toolbar.js";

export async function review(parameters, signal) {
  await settled();
  const item = itemAt(parameters);
  if (!item) return intake();
  // Bound first, so that the reader can step past a document that is slow or fails.
  bindKeys({ n: () => step(item, 1), p: () => step(item, -1) }, signal);
  return desk(item, await storyOf(item, signal), signal);
}

function keywords({ keywords: found, language }) {
  const words = found?.map(({ text }) => h("li", text));
  return words?.length > 0 && section(t("keywords"), h("ul.keywords", { lang: language }, words));
}

function desk(item, story, signal) {
  const decisions = new Decisions(item, story, draw);
  const [sheet, findings, tools] = [h("div.sheet"), h("div.findings"), h("footer.toolbar")];
  let rows, text, current;

  const row = () => rows.find(({ id }) => id === current);
  const add = () => project().vocabulary && addSubject(decisions);
  const undo = () => decisions.undo((id) => signal.aborted || byId(id)?.focus());

  function light() {
    for (const node of findings.querySelectorAll(".row")) node.ariaCurrent = node.id === current;
    return text.light(row()?.spans ?? []);
  }

  function select(id) {
    if (id === current) return;
    current = id;
    const first = light();
    const beside = getComputedStyle(findings).position === "sticky";
    if (beside) first?.scrollIntoView({ block: "nearest" });
  }

  const move = (by) => byId((rows[rows.indexOf(row()) + by] ?? row())?.id)?.focus();

  function judge(verdict) {
    if (!row()?.judge) return;
    row().judge(verdict);
    move(1);
  }

  function onkeydown(event) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    move(by);
  }

  function list(layer, found) {
    if (!decisions.story.document[layer] && !found.length) {
      return note(project().layers.includes(layer) ? "layer.skipped" : `layer.${layer}`);
    }
    const entry = ({ id, verdict, content }) =>
      h(
        "li.row",
        {
          id,
          "tabindex": -1,
          "data-verdict": verdict,
          "data-focus": id === current,
          "aria-busy": `${decisions.pending.includes(id)}`,
          "onfocusin": () => select(id),
        },
        content,
      );
    return found.length ? h("ul", { onkeydown }, found.map(entry)) : note("layer.nothing");
  }

  function draw() {
    if (signal.aborted) return;
    const { number, document } = decisions.story;
    if (!text || text.number !== number) {
      text = { number, ...article(decisions.story) };
      redraw(sheet, text.node);
      history.replaceState(null, "", addressOf(item));
    }
    const [subjects, organisations] = [subjectRows(decisions), organisationRows(decisions)];
    rows = [...subjects, ...organisations];
    current ??= (rows.find(({ verdict }) => !verdict) ?? rows[0])?.id;
    const adder = h("button.quiet", { id: "add", onclick: add }, icon("add"), t("subjects.add"));
    redraw(
      findings,
      section(t("subjects"), list("subjects", subjects), project().vocabulary && adder),
      h(
        "div",
        section(t("organisations"), list("organisations", organisations)),
        keywords(document),
      ),
    );
    redraw(tools, toolbar(decisions, undo));
    light();
  }

  const rate = (label, index) => [index + 1, () => row()?.rate?.(label)];
  bindKeys(
    {
      j: () => move(1),
      k: () => move(-1),
      a: () => judge("accept"),
      r: () => judge("reject"),
      s: add,
      l: () => row()?.relink?.(),
      u: undo,
      ...Object.fromEntries(SENTIMENTS.map(rate)),
    },
    signal,
  );
  draw();
  return [h("div.desk", sheet, findings), tools];
}
