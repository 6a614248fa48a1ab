// Queues are kept in the browser until they are closed. The records and files, which may be large,
// are in IndexedDB. The progress changes at every step, and is in localStorage.

const PREFIX = "vihje.queue.";

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function store() {
  const opening = indexedDB.open("vihje");
  opening.onupgradeneeded = () => opening.result.createObjectStore("queues");
  return (await result(opening)).transaction("queues", "readwrite").objectStore("queues");
}

export const saveContent = async (id, content) => result((await store()).put(content, id));
export const loadContent = async (id) => result((await store()).get(id));
export const saveSummary = (id, summary) =>
  localStorage.setItem(PREFIX + id, JSON.stringify(summary));
export const loadSummary = (id) => JSON.parse(localStorage.getItem(PREFIX + id));

/** The newest first. */
export function summaries() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  const ids = keys.map((key) => key.slice(PREFIX.length)).sort((a, b) => b - a);
  return ids.map((id) => ({ ...loadSummary(id), id }));
}

export async function discard(id) {
  await result((await store()).delete(id));
  localStorage.removeItem(PREFIX + id);
}
