// Messages to the user. Each goes into a live region, so screen readers say it too.
import { Problem } from "./api.js";
import { byId, h, render } from "./dom.js";
import { has, language, t } from "./i18n.js";

let timer;

/** Says for a few seconds that something went well. */
export function toast(message) {
  render(byId("status"), h("p", message));
  clearTimeout(timer);
  timer = setTimeout(() => render(byId("status")), 3000);
}

/** Says to a screen reader what others see at a glance. */
export const announce = (message) => render(byId("announcement"), message);

/** Shows a message until `promise` has settled. */
export function whileBusy(message, promise) {
  const node = byId("busy").appendChild(h("p", message));
  return promise.finally(() => node.remove());
}

/** A problem in the user's language. The server's English detail is folded away in the others. */
export function explain(error) {
  if (!(error instanceof Problem)) console.error(error);
  const codes = [error.code, error.status, error.status < 500 ? 400 : 500];
  const message = h("p", t(codes.map((code) => `problem.${code}`).find(has)));
  const open = language === "en" && error.code !== "column"; // which advises a CLI option
  const summary = h("summary", t("problem.detail"));
  return [
    message,
    error.message && h("details", { open }, summary, h("p", { lang: "en" }, error.message)),
  ];
}

/** Adds a failure to those that stay until they are dismissed. */
export function showError(error, heading) {
  const list = byId("alert").querySelector("ul") ?? h("ul", { tabindex: 0 });
  list.append(h("li", heading && h("strong", heading), explain(error)));
  const dismiss = h("button", { onclick: () => render(byId("alert")) }, t("dismiss"));
  if (!list.isConnected) render(byId("alert"), list, dismiss);
}
