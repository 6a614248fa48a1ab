// The bar above every page.
import { address } from "./address.js";
import { byId, h, redraw } from "./dom.js";
import { LOCALES, language, setLanguage, t } from "./i18n.js";
import { showKeys } from "./keys.js";
import { project, projects, setProject } from "./projects.js";

export function drawMasthead(pages, current, refresh) {
  function menu(id, options, chosen, choose) {
    function onchange({ target }) {
      choose(target.value);
      refresh();
    }
    const option = ([value, name]) => h("option", { value, selected: value === chosen }, name);
    return h("select", { id, "aria-label": t(id), onchange }, options.map(option));
  }
  const tab = (page) =>
    h(
      "a",
      { "id": `to-${page}`, "href": address(page), "aria-current": page === current && "page" },
      t(page),
    );
  const titles = projects.map(({ id, title }) => [id, title || id]);
  const languages = Object.entries(LOCALES).map(([code, words]) => [code, words.name]);

  document.documentElement.lang = language;
  redraw(
    byId("masthead"),
    h("span.wordmark", "Vihje"),
    h("nav", pages.map(tab)),
    h(
      "div.settings",
      projects.length > 1 && menu("project", titles, project().id, setProject),
      menu("language", languages, language, setLanguage),
      h("button.quiet", { id: "shortcuts", onclick: showKeys }, t("keys.short")),
    ),
  );
}
