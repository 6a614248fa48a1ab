// Shows the page that the address names. A page is `async (parameters, signal) => nodes`, and the
// signal aborts when the reader leaves it, so a slow reply never replaces a newer page.
import { address, here } from "./address.js";
import { archive } from "./archive/page.js";
import { byId, h, redraw } from "./dom.js";
import { t } from "./i18n.js";
import { bindKeys, showKeys } from "./keys.js";
import { drawMasthead } from "./masthead.js";
import { explain } from "./notices.js";
import { organisation } from "./organisation/page.js";
import { empty } from "./parts.js";
import { loadProjects } from "./projects.js";
import { takeDrops } from "./review/intake.js";
import { review } from "./review/page.js";

const PAGES = { review, archive, organisation };
const main = byId("page");
let visit;

function failure(error) {
  const retry = h(
    "button.primary",
    { "id": "retry", "data-focus": true, "onclick": show },
    t("retry"),
  );
  const back = h("a.button", { href: address(here().page) }, t("restart"));
  const actions = h("p.actions", retry, here().parameters.size > 0 && back);
  return empty(h("h1", t("problem")), h("div", { role: "alert" }, explain(error)), actions);
}

/** Puts the focus where the page asks for it, unless the reader is choosing from a menu. */
function settle() {
  if (document.activeElement.matches("select")) return;
  scrollTo(0, 0);
  const kept = main.contains(document.activeElement) ? document.activeElement : main;
  const target = main.querySelector("[data-focus]") ?? kept;
  target.focus({ preventScroll: !target.matches(".story-link") });
}

async function show() {
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const { page, parameters } = here();
  const name = Object.hasOwn(PAGES, page) ? page : "review";
  const masthead = () => drawMasthead(Object.keys(PAGES), name, show);

  masthead();
  main.ariaBusy = true;
  main.dataset.waiting = t("waiting");
  const content = await loadProjects(signal)
    .then(() => PAGES[name](parameters, signal))
    .catch((error) => signal.aborted || failure(error));
  if (signal.aborted) return;

  masthead(); // now with the projects
  redraw(main, content).ariaBusy = false;
  document.title = `${main.querySelector("h1").textContent} · Vihje`;
  settle();
}

addEventListener("hashchange", show);
bindKeys({ "?": showKeys, "/": () => byId("q")?.focus() });
takeDrops();
show();
