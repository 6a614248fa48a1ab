// Every request to the server. Addresses are relative, so that a path prefix does no harm.
import { query } from "./address.js";
import { answer, h, modal } from "./dom.js";
import { t } from "./i18n.js";

function advice(status) {
  if (status === 502 || status === 504) return "problem.down";
  if ([401, 403, 404, 413, 429, 503].includes(status)) return `problem.${status}`;
  return status < 500 ? "problem.400" : "problem.500";
}

/** A failure that the reader can act on: the key of our advice, and the server's own words. */
export class Problem extends Error {
  constructor(advice, detail) {
    super(detail);
    this.advice = advice;
  }
}

export const token = () => sessionStorage.getItem("vihje.token");

let asking; // Requests that are refused together share one prompt.

async function askForToken() {
  const input = h("input", { type: "password", required: true, pattern: "[ -~]+" });
  const form = h(
    "form",
    { method: "dialog" },
    h("p", t(token() ? "token.wrong" : "token.why")),
    h("label.field", t("token.label"), input),
    h("p.actions", h("button.primary", { value: "yes" }, t("token.use"))),
  );
  const given = await answer(modal(t("token.title"), form));
  if (given) sessionStorage.setItem("vihje.token", input.value.trim());
  asking = null;
  return given;
}

async function request(method, path, { parameters, body, type, signal }) {
  const headers = { ...(type && { "Content-Type": type }) };
  if (token()) headers.Authorization = `Bearer ${token()}`;
  const address = `api/${path}${query(parameters)}`;
  const response = await fetch(address, { method, headers, body, signal }).catch(() => {
    throw new Problem("problem.down");
  });
  if (response.ok) return response;
  if (response.status === 401 && (await (asking ??= askForToken()))) {
    return request(method, path, { parameters, body, type, signal });
  }
  const { detail } = await response.json().catch(() => ({})); // A proxy's errors are not JSON.
  // The readers advise an option of the command line, which a browser cannot give.
  const [, cause] = /^(.*\.) [^.]*--text-column/s.exec(detail) ?? [];
  throw cause ? new Problem("problem.column", cause) : new Problem(advice(response.status), detail);
}

export async function get(path, parameters, signal) {
  return (await request("GET", path, { parameters, signal })).json();
}

/** Keeps every digit of a 64-bit id, in a record that will be sent back. */
function exact(_, value, context) {
  const huge = Number.isInteger(value) && !Number.isSafeInteger(value);
  return huge && context ? JSON.rawJSON(context.source) : value;
}

/** Sends a file as it is, and anything else as JSON. */
export async function post(path, parameters, value, signal) {
  const content =
    value instanceof File
      ? { body: value, type: "application/octet-stream" }
      : { body: JSON.stringify(value), type: "application/json" };
  const response = await request("POST", path, { parameters, signal, ...content });
  return JSON.parse(await response.text(), exact);
}

export const remove = (path, parameters) => request("DELETE", path, { parameters });

/** Saves a reply as a file. A plain link could not carry the token. */
export async function download(path, parameters, name) {
  const response = await request("GET", path, { parameters });
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
