// Saving the user's decisions. They go to the server one at a time, in order, and the page changes
// only with the server's response: whatever is shown as decided has been stored.
import { Problem, post, remove } from "../api.js";
import { t } from "../i18n.js";
import { showError, toast, whileBusy } from "../notifications.js";

let last = Promise.resolve();
let waiting = 0;

addEventListener("beforeunload", (event) => waiting && event.preventDefault());

/** Resolves when every decision so far has had its response. */
export const settled = () => last;

/** The request that would restore what `stored` now says of the thing that `body` changes. */
function inverse(stored, kind, { uri, label, index }) {
  if (uri) return { uri, label, verdict: stored.decisions.subjects[uri] ?? "undo" };
  const { organisation, decided } = stored.organisations[index];
  const { name, code, sentiment, events } = organisation;
  const kinds = events?.map((event) => event.kind);
  return { index, name, code, label: sentiment?.label, kinds, undo: !decided.includes(kind) };
}

/** What was stored, but with something left to do, such as learning. */
function warn(warnings) {
  for (const warning of warnings) showError(new Problem(warning));
}

export class Decisions {
  pending = []; // the ids of the rows whose decision is on its way

  /** `stored` is the archive's answer for the item, or a fresh analysis in that shape. */
  constructor(item, stored, changed) {
    Object.assign(this, { item, stored, changed });
    this.history = item.history ??= []; // It outlasts a visit to another document.
  }

  /** `kind` is the last part of the route: subjects, link, sentiment, events or removed. */
  decide(row, kind, body, message) {
    return this.#enqueue(row, message, async () => {
      await this.#archive();
      const undo = { row, kind, body: inverse(this.stored, kind, body) };
      await this.#send(kind, body);
      this.history.push(undo);
    });
  }

  /** Takes back the latest decision, or else the one that `earlier()` gives. Resolves to its row. */
  undo(earlier) {
    return this.#enqueue(null, t("undo.done"), async () => {
      const latest = this.history.at(-1) ?? earlier();
      if (!latest) return { message: t("undo.nothing") };
      await this.#send(latest.kind, latest.body);
      this.history.pop();
      return { row: latest.row };
    });
  }

  save() {
    return this.#enqueue(null, t("save.done"), () => this.#archive());
  }

  markReviewed() {
    return this.#enqueue(null, t("reviewed.done"), async () => {
      await this.#archive();
      await post("archive/marks", {}, { numbers: [this.stored.number], mark: "reviewed" });
      this.stored.reviewed = true;
    });
  }

  delete() {
    return this.#enqueue(null, t("delete"), async () => {
      warn((await remove(`archive/documents/${this.stored.number}`)) ?? []);
      return { message: t("delete.done") };
    });
  }

  async #archive() {
    if (!this.stored.number)
      this.stored = await post("archive/documents", {}, this.stored.document);
  }

  /** The name guards against an analysis that has reordered the organisations since. */
  async #send(kind, body) {
    const of = this.stored.organisations[body.index]?.organisation.name;
    this.stored = await post(
      `archive/documents/${this.stored.number}/${kind}`,
      {},
      { ...body, of },
    );
    warn(this.stored.warnings);
  }

  /** Resolves to an object with what `work` gave, or to nothing if it failed. */
  #enqueue(row, message, work) {
    const succeeded = (result) => (toast(result?.message ?? message), { ...result });
    const failed = (error) => showError(error, t("unsaved", { what: message }));
    waiting += 1;
    this.pending.push(row);
    this.changed();
    last = whileBusy(t("saving"), last.then(work).then(succeeded, failed)).finally(() => {
      waiting -= 1;
      this.pending.shift();
      this.changed();
    });
    return last;
  }
}
