// Links from a list of stories to their review.
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { addressOf, setPile } from "./review/pile.js";

/** The rest of the list can be stepped through from there, and Back returns to this link. */
export function storyLink({ number, title }, stories) {
  function onclick() {
    setPile(stories.map((story) => ({ number: story.number })));
    history.replaceState({ opened: number }, "");
  }
  const attributes = {
    "href": addressOf({ number }),
    "data-focus": history.state?.opened === number,
    onclick,
  };
  return h("a.story-link", attributes, title || t("untitled"));
}

function move(by) {
  const links = [...document.querySelectorAll(".story-link")];
  links[links.indexOf(document.activeElement) + by]?.focus();
}

export const storyKeys = { j: () => move(1), k: () => move(-1) };
