// Shows the page that the URL names. A page is `async (parameters, signal) => nodes`. The signal
// aborts when the user leaves the page, so that a slow response never replaces a newer page.
import { archive } from "./archive/page.js";
import { empty } from "./components.js";
import { digest } from "./digest/page.js";
import { byId, h, render } from "./dom.js";
import { renderHeader } from "./header.js";
import { t } from "./i18n.js";
import { bindKeys, showKeys } from "./keys.js";
import { explain } from "./notifications.js";
import { organisation } from "./organisation/page.js";
import { loadProjects } from "./projects.js";
import { queuePage as queue } from "./queue/page.js";
import { acceptDrops } from "./review/open.js";
import { review } from "./review/page.js";
import { href, route } from "./router.js";

const TABS = { review, digest, archive, organisation };
const PAGES = { ...TABS, queue };
const main = byId("page");
const links = () => [...main.querySelectorAll("a")];
let visit;

function failure(error) {
  const retry = h("button.primary", { "data-focus": true, "onclick": show }, t("retry"));
  const back = h("a.button", { href: href(route().page) }, t("restart"));
  const actions = h("p.actions", retry, route().parameters.size > 0 && back);
  return empty(h("h1", t("problem")), h("div", { role: "alert" }, explain(error)), actions);
}

/** Notes the place in the history, so that Back returns to it. */
function savePlace({ target }) {
  const link = target.closest("a");
  if (link) history.replaceState({ scrollY, link: links().indexOf(link) }, "");
}

/** Restores the place, or puts the focus where the page asks, unless a menu is being used. */
function restorePlace() {
  if (document.activeElement.matches("select")) return;
  const kept = main.contains(document.activeElement) ? document.activeElement : main;
  const target = links()[history.state?.link] ?? main.querySelector("[data-focus]") ?? kept;
  scrollTo(0, history.state?.scrollY ?? 0);
  target.focus({ preventScroll: !target.matches(".story-link") });
}

async function show() {
  visit?.abort();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const { signal } = (visit = new AbortController());
  const { page, parameters } = route();
  const name = Object.hasOwn(PAGES, page) ? page : "review";
  const header = () => renderHeader(Object.keys(TABS), name in TABS ? name : "review");

  header();
  main.ariaBusy = true;
  main.dataset.waiting = t("waiting");
  const content = await loadProjects(signal)
    .then(() => PAGES[name](parameters, signal))
    .catch((error) => signal.aborted || failure(error));
  if (signal.aborted) return;

  header(); // now with the projects
  render(main, content).ariaBusy = false;
  document.title = `${main.querySelector("h1").textContent} · Vihje`;
  restorePlace();
}

history.scrollRestoration = "manual";
addEventListener("hashchange", show);
main.addEventListener("click", savePlace);
bindKeys({ "?": showKeys, "/": () => byId("q")?.focus() });
acceptDrops();
show();
