// A dialog for choosing one thing by searching for it.
import { closed, closeButton, h, modal, render } from "./dom.js";
import { t } from "./i18n.js";
import { explain } from "./notifications.js";

/**
 * Resolves to the value of the chosen `{label, detail, value}`, or to undefined.
 * `find(text, signal)` gives the choices, also for an empty text.
 */
export async function pick(title, placeholder, find) {
  let choices = [];
  let position = 0;
  let chosen, search, found;

  function choose(index) {
    if (!choices[index]) return;
    chosen = choices[index].value;
    dialog.close();
  }

  function renderChoices() {
    const option = ({ label, detail }, index) =>
      h(
        "li",
        {
          "id": `choice-${index}`,
          "role": "option",
          "aria-selected": `${index === position}`,
          "onclick": () => choose(index),
        },
        h("span", label),
        h("small", detail),
      );
    const active = render(list, choices.map(option)).children[position];
    input.setAttribute("aria-activedescendant", active?.id ?? "");
    active?.scrollIntoView({ block: "nearest" });
  }

  async function update() {
    search?.abort();
    const { signal } = (search = new AbortController());
    const text = input.value.trim();
    const result = await find(text, signal).catch((error) => error);
    if (signal.aborted) return;
    const failed = !Array.isArray(result);
    [choices, position] = [failed ? [] : result, 0];
    render(status, failed ? explain(result) : text && !choices.length && t("picker.nothing"));
    renderChoices();
  }

  async function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    await found; // A quick typist's Enter is meant for what they typed, not for the older list.
    if (!step) return choose(position);
    position = Math.max(0, Math.min(position + step, choices.length - 1));
    renderChoices();
  }

  const input = h("input", {
    "role": "combobox",
    "aria-label": placeholder,
    "aria-controls": "choices",
    "aria-expanded": "true",
    "autocomplete": "off",
    placeholder,
    "oninput": () => (found = update()),
    onkeydown,
  });
  const list = h("ul.choices", { "id": "choices", "role": "listbox", "aria-label": title });
  const status = h("div.note", { role: "status" });
  const dialog = modal(title, input, list, status, closeButton("cancel"));
  found = update();
  await closed(dialog);
  search.abort();
  return chosen;
}
