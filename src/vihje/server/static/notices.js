// What the app has to say. Every place is a live region, so screen readers say it too.
import { Problem } from "./api.js";
import { byId, h, redraw } from "./dom.js";
import { t } from "./i18n.js";

let fading;

/** Says for a few seconds that something went well. */
export function say(message) {
  redraw(byId("status"), h("p", message));
  clearTimeout(fading);
  fading = setTimeout(() => redraw(byId("status")), 3000);
}

/** Says to a screen reader what others see at a glance. */
export const speak = (message) => redraw(byId("spoken"), message);

export function explain(error) {
  if (!(error instanceof Problem)) console.error(error);
  return [
    h("p", t(error.advice ?? "problem.500")),
    error.message && h("p.detail", { lang: "en" }, error.message),
  ];
}

/** Shows a failure until it is dismissed. A later success must not hide a lost decision. */
export function warn(error, heading) {
  const words = h("div", heading && h("strong", heading), explain(error));
  redraw(byId("alert"), words, h("button", { onclick: dismiss }, t("dismiss")));
}

export const dismiss = () => redraw(byId("alert"));
