// A page and its state are after the "#", so they do not depend on the server's path prefix.

/** A query string. Empty values are left out, and a list repeats its name. */
export function query(values = {}) {
  const pairs = Object.entries(values)
    .flatMap(([name, value]) => [value].flat().map((one) => [name, one]))
    .filter(([, value]) => value || value === 0);
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const href = (page, values) => `#/${page}${query(values)}`;

export function route(hash = location.hash) {
  const [, page, search] = hash.match(/^#?\/?([^?]*)(.*)/);
  return { page, parameters: new URLSearchParams(search) };
}

/** Shows a page, also when it is the current one. */
export function navigate(hash = location.hash) {
  if (hash === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = hash;
}

/** The project is before the "#", so that each tab, link and bookmark keeps its own. */
export const projectId = () => new URLSearchParams(location.search).get("project");
