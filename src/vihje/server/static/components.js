// Components that several pages use.
import { download } from "./api.js";
import { h, svg } from "./dom.js";
import { date, t } from "./i18n.js";
import { showError, whileBusy } from "./notifications.js";
import { href } from "./router.js";

export const SENTIMENTS = ["negative", "neutral", "positive"];

const ICONS = {
  accept: "M3 8.5l3.5 3.5L13 4.5",
  reject: "M4 4l8 8M12 4l-8 8",
  add: "M8 3v10M3 8h10",
  previous: "M10 3L5 8l5 5",
  next: "M6 3l5 5-5 5",
  negative: "M4 5h8l-4 7z",
  neutral: "M5 8a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
  positive: "M4 11h8L8 4z",
};

export function icon(name) {
  const attributes = { "class": `icon ${name}`, "viewBox": "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/** A sentiment is a shape and a word as well as a colour. */
export const sentiment = (label) => h(`span.sentiment.${label}`, icon(label), t(label));

export const section = (title, ...children) => h("section", h("h2.section-title", title), children);
export const empty = (...children) => h("div.empty", ...children);
export const events = (kinds) => kinds?.map((kind) => h("span.event", t(`event.${kind}`)));
export const note = (key) => h("p.note", t(key));

/** A bar as long as a share between 0 and 1. */
export function bar(share) {
  const filled = svg("rect", { width: `${100 * share}%`, height: "100%" });
  return svg("svg", { "class": "bar", "aria-hidden": "true" }, filled);
}

export function organisationLink(value, ...children) {
  return h("a", { href: href("organisation", { value }) }, children);
}

/** A round toggle whose icon is `style`. It is read aloud as its label and what it is `about`. */
export function choiceButton(id, style, label, about, isPressed, onclick) {
  const aria = { "aria-label": `${label}: ${about}`, "aria-pressed": `${isPressed}` };
  return h(`button.choice.${style}`, { id, title: label, ...aria, onclick }, icon(style));
}

/** `options` maps each value to its label. */
export function menu(id, options, chosen, choose) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  const onchange = ({ target }) => choose(target.value);
  return h("select", { id, "aria-label": t(id), onchange }, Object.entries(options).map(option));
}

/** A button that opens the file dialog, and gives the files to `open`. */
export function fileButton(label, open, multiple) {
  function onchange() {
    open([...input.files]);
    input.value = ""; // The same file may be chosen again once it has been mended.
  }
  const input = h("input", { type: "file", multiple, hidden: true, onchange });
  return [h("button", { type: "button", onclick: () => input.click() }, label), input];
}

export function searchBox(label, text, submit, ...fields) {
  function onsubmit(event) {
    event.preventDefault();
    submit(input.value);
  }
  const names = { "id": "q", "name": "q", "aria-label": label, "placeholder": label };
  const input = h("input", { ...names, type: "search", value: text });
  const button = h("button.primary", { id: "search" }, t("search"));
  return h("form.search", { role: "search", onsubmit }, input, fields, button);
}

/** Where a story was published. Only a web address becomes a link. */
function source({ name, url }) {
  const parsed = URL.canParse(url) && new URL(url);
  if (!/^https?:$/.test(parsed.protocol)) return (name || url) && h("span", `${name || url}`);
  return h("a", { href: parsed.href, target: "_blank", rel: "noreferrer" }, name || parsed.host);
}

export function byline(day, sources, ...more) {
  const others = sources.length > 3 && h("span", `+${sources.length - 3}`);
  return h("p.byline", day && h("span", date(day)), sources.slice(0, 3).map(source), others, more);
}

/** A labelled row of buttons. `actions` maps each label to an async function. */
export function buttonGroup(title, actions) {
  function button([label, action]) {
    const onclick = () => whileBusy(t("working"), action()).catch(showError);
    return h("button.quiet", { onclick }, label);
  }
  const attributes = { "role": "group", "aria-label": title };
  return h("div.group", attributes, h("span", title), Object.entries(actions).map(button));
}

/** Buttons that save a route's response in some formats, each given as a label and a suffix. */
export function exportButtons(name, path, parameters, formats) {
  const save = (format) => () => download(`${name}.${format}`, path, { ...parameters, format });
  const actions = Object.entries(formats).map(([label, format]) => [label, save(format)]);
  return buttonGroup(t("export"), Object.fromEntries(actions));
}
