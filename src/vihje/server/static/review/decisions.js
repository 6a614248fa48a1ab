// Saving a reader's decisions. They go to the server one at a time, in order, and the story changes
// only by the server's reply: whatever is shown as decided has been stored.
import { Problem, post, remove } from "../api.js";
import { t } from "../i18n.js";
import { say, warn } from "../notices.js";
import { project } from "../projects.js";

let queue = Promise.resolve();
let waiting = 0;

addEventListener("beforeunload", (event) => waiting && event.preventDefault());

/** Resolves when every decision so far has had its reply. */
export const settled = () => queue;

/** The request that would bring back what `story` says now of the thing that `body` changes. */
function inverse({ document, decisions }, kind, body) {
  if (kind === "subjects") return { ...body, verdict: decisions.subjects[body.uri] ?? "undo" };
  const { start, of } = body;
  const meant = ({ name, mentions }) => (of ? name === of : mentions[0]?.start === start);
  const index = document.organisations.findIndex(meant);
  if (!decisions[`${kind}s`].includes(index)) return { start, of, undo: true };
  const { name, code, sentiment } = document.organisations[index];
  return kind === "link" ? { start, of, name, code } : { start, of, label: sentiment.label };
}

const names = (story) => story.document.organisations?.map(({ name }) => name) ?? [];

export class Decisions {
  pending = []; // the ids of the rows whose decision is on its way

  constructor(item, story, changed) {
    Object.assign(this, { item, story, changed, project: project().id });
    this.history = item.history ??= []; // It outlasts a visit to another document.
  }

  /** `kind` is the last part of the route: subjects, link or sentiment. */
  decide(row, kind, body, message) {
    const { text } = this.story.document;
    this.#enqueue(row, message, async () => {
      await this.#archive();
      // The archive keeps a story's first text, where our offset may be another organisation's.
      if ("start" in body && this.story.document.text !== text) throw new Problem("problem.copy");
      const undo = { row, kind, body: inverse(this.story, kind, body) };
      const before = names(this.story);
      await this.#send(kind, body);
      undo.body.of &&= names(this.story).find((name) => !before.includes(name)) ?? body.of;
      this.history.push(undo);
      say(message);
    });
  }

  /** Takes back the latest decision, and tells `undone` its row. */
  undo(undone) {
    this.#enqueue(null, t("undo"), async () => {
      const last = this.history.at(-1);
      if (!last) return say(t("undo.nothing"));
      await this.#send(last.kind, last.body);
      this.history.pop();
      undone(last.row);
      say(t("undo.done"));
    });
  }

  keep() {
    this.#enqueue(null, t("keep"), () => this.#archive().then(() => say(t("keep.done"))));
  }

  erase(erased) {
    this.#enqueue(null, t("erase"), async () => {
      await remove(`archive/documents/${this.story.number}`, { project: this.project });
      say(t("erase.done"));
      erased();
    });
  }

  async #archive() {
    if (!this.story.number) this.story = await post("archive/documents", {}, this.story.document);
    this.item.number = this.story.number;
  }

  async #send(kind, body) {
    const route = `archive/documents/${this.story.number}/${kind}`;
    this.story = await post(route, { project: this.project }, body);
  }

  #enqueue(row, what, work) {
    waiting += 1;
    this.pending.push(row);
    this.changed();
    queue = queue
      .then(work)
      .catch((error) => warn(error, t("unsaved", { what })))
      .then(() => {
        waiting -= 1;
        this.pending.shift();
        this.changed();
      });
  }
}
