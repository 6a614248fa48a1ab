// The bar above every page.
import { menu } from "./components.js";
import { byId, h, render } from "./dom.js";
import { LANGUAGES, language, setLanguage, t } from "./i18n.js";
import { showKeys } from "./keys.js";
import { project, projects, setProject } from "./projects.js";
import { href, navigate } from "./router.js";

export function renderHeader(pages, current) {
  function tab(page) {
    const attributes = { "id": `to-${page}`, "aria-current": page === current && "page" };
    return h("a", { ...attributes, href: href(page) }, t(page));
  }
  const titles = Object.fromEntries(projects.map(({ id, title }) => [id, title]));
  document.documentElement.lang = language;
  render(
    byId("header"),
    h("span.wordmark", "Vihje"),
    h("nav", pages.map(tab)),
    h(
      "div.settings",
      projects.length > 1 && menu("project", titles, project().id, (id) => setProject(id, current)),
      menu("language", LANGUAGES, language, (code) => setLanguage(code).then(navigate)),
      h("button.quiet", { id: "shortcuts", onclick: showKeys }, t("keys.short")),
    ),
  );
}
