// The documents that the reader steps through: those of a file, or a page of search results.
// An item is `{record}` until it is archived, and has a `number` from then on.
import { address } from "../address.js";
import { get, post, token } from "../api.js";
import { needsToken, project } from "../projects.js";

export let pile = [];

export const setPile = (items) => (pile = items);

export function addressOf(item) {
  const place = pile.indexOf(item) + 1; // A file may hold one story twice, under one number.
  return address("review", { number: item.number, item: item.record && place });
}

/** The item that an address names. A bookmarked document is a pile of its own. */
export function itemAt(parameters) {
  const number = Number(parameters.get("number"));
  const placed = pile[parameters.get("item") - 1];
  if (!number || placed?.number === number) return placed;
  return pile.find((item) => item.number === number) ?? setPile([{ number }])[0];
}

/** An item as the archive has it, or in the same shape from a fresh analysis. */
export async function storyOf(item, signal) {
  if (item.number) return get(`archive/documents/${item.number}`, {}, signal);
  const options = { project: project().id, explain: true };
  const document = await post("analyze", options, item.record, signal);

  // A document that was reviewed before brings its decisions. That is not worth a token prompt.
  const allowed = !needsToken || token();
  const known =
    allowed && (await post("archive/documents", { only_known: true }, document, signal));
  if (known) {
    item.number = known.number;
    return known;
  }
  const decisions = { subjects: {}, links: [], sentiments: [] };
  return { document, decisions, sources: [{ url: document.metadata.url }] };
}
