// A page and its state live after the "#", so they need nothing of the server or its path prefix.

/** A query string. Empty values are left out, and a list repeats its name. */
export function query(values = {}) {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value]
      .flat()
      .filter((one) => one || one === 0)
      .map((one) => [name, one]),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const address = (page, values) => `#/${page}${query(values)}`;

export function here() {
  const [, page, search] = location.hash.match(/^#?\/?([^?]*)(.*)/);
  return { page, parameters: new URLSearchParams(search) };
}

/** Draws a page, also when it is the one already shown. */
export function go(hash) {
  if (hash === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = hash;
}
