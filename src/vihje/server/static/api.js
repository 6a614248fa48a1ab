// Every request to the server. URLs are relative, so that they work under a path prefix.
import { ask, h } from "./dom.js";
import { t } from "./i18n.js";
import { projectId, query } from "./router.js";

/** A failed request. `code` selects the message in the user's language; `detail` is in English. */
export class Problem extends Error {
  constructor({ code, status, detail }) {
    super(detail);
    Object.assign(this, { code, status });
  }
}

export const token = () => sessionStorage.getItem("vihje.token");

let prompt; // Requests that are refused together share one prompt.

async function askForToken() {
  const reason = h("p", t(token() ? "token.wrong" : "token.why"));
  sessionStorage.removeItem("vihje.token");
  const input = h("input", { type: "password", required: true, pattern: "[ -~]+" });
  const field = h("label.field", t("token.label"), input);
  const given = await ask(t("token.title"), [reason, field], t("token.use"));
  if (given) sessionStorage.setItem("vihje.token", input.value.trim());
  prompt = null;
  return given;
}

async function request(method, path, parameters, options = {}) {
  const headers = { ...options.headers, ...(token() && { Authorization: `Bearer ${token()}` }) };
  const url = `api/${path}${query({ project: projectId(), ...parameters })}`;
  const response = await fetch(url, { ...options, method, headers }).catch(() => {
    throw new Problem({ code: "offline" });
  });
  if (response.ok) return response;
  if (response.status === 401 && (await (prompt ??= askForToken()))) {
    return request(method, path, parameters, options);
  }
  // An error that is not JSON comes from a proxy.
  const { status } = response;
  throw new Problem(
    await response.json().catch(() => ({ code: status > 500 && "offline", status })),
  );
}

/** Keeps every digit of a 64-bit id, in a record that will be sent back. */
export function parse(json) {
  const isHuge = (value) => Number.isInteger(value) && !Number.isSafeInteger(value);
  const revive = (_, value, context) =>
    isHuge(value) && context ? JSON.rawJSON(context.source) : value;
  return JSON.parse(json || "null", /\d{16}/.test(json) ? revive : null);
}

/** A file is sent as it is, and anything else as JSON. */
function content(value) {
  if (value instanceof Blob) return { body: value };
  return { body: JSON.stringify(value), headers: { "Content-Type": "application/json" } };
}

const json = async (response) => parse(await (await response).text());

export const get = (path, parameters, signal) => json(request("GET", path, parameters, { signal }));
export const remove = (path) => json(request("DELETE", path));
export const post = (path, parameters, value, signal) =>
  json(request("POST", path, parameters, { signal, ...content(value) }));

/** Saves a response as a file, after posting `file` if given. A link could not carry the token. */
export async function download(name, path, parameters, file) {
  const response = await request(file ? "POST" : "GET", path, parameters, file && content(file));
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
