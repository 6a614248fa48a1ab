// The Digest page: the view of `vihje digest`, translated, with buttons on each item.
import { Problem, get, post } from "../api.js";
import { empty, exportButtons, fileButton, menu } from "../components.js";
import { closed, closeButton, h, modal, render } from "../dom.js";
import { date, has, language, t } from "../i18n.js";
import { showError, whileBusy } from "../notifications.js";
import { Decisions, settled } from "../review/decisions.js";
import { organisationRow } from "../review/organisations.js";
import { href, navigate } from "../router.js";

const DAY = 86_400_000;
const PERIODS = ["1", "3", "7", "30"]; // days

async function upload([file]) {
  const saving = post("archive/watch-list", { name: file.name }, file);
  try {
    const warnings = await whileBusy(t("open.reading", { name: file.name }), saving);
    for (const warning of warnings) showError(new Problem(warning), file.name);
    navigate();
  } catch (error) {
    if (["column", "broken"].includes(error.code)) error.code = "watch-list";
    showError(error, file.name);
  }
}

function ondrop(event) {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  upload(event.dataTransfer.files);
}

/** Each phrase of the view has a code in `data-say`, and its values in other data attributes. */
function translate(view) {
  for (const node of view.querySelectorAll("[data-say]")) {
    const { say, count, ...values } = node.dataset;
    if (has(say)) node.textContent = t(say, { ...values, count: Number(count) });
    else if (language !== "en") node.lang = "en";
  }
  for (const node of view.querySelectorAll("time")) node.textContent = date(node.dateTime);
}

/** Opens the organisation's row of the Review page in a dialog. */
async function correct(number, index, signal) {
  const stored = await get(`archive/documents/${number}`);
  const row = h("div.row");
  const update = () => render(row, organisationRow(decisions, index).content);
  const decisions = new Decisions({}, stored, update);
  await closed(modal(t("digest.correct"), update(), closeButton("close")));
  if (signal.aborted || !(decisions.history.length || decisions.pending.length)) return;
  history.replaceState({ scrollY }, "");
  navigate();
}

function addButtons(item, position, signal) {
  const { number, organisation } = item.dataset;
  const numbers = (item.dataset.numbers ?? number).split(" ").map(Number);
  async function toggleSeen() {
    const on = !item.classList.contains("seen");
    await whileBusy(t("saving"), post("archive/marks", {}, { numbers, mark: "seen", on }));
    for (const one of document.querySelectorAll(`.item[data-number="${number}"]`)) {
      one.querySelector("[aria-pressed]").ariaPressed = one.classList.toggle("seen", on);
    }
  }
  const button = (key, action, pressed) =>
    h(
      "button.quiet",
      {
        "id": `${key}-${position}`,
        "aria-pressed": pressed,
        "onclick": () => action().catch(showError),
      },
      t(key),
    );
  item.append(
    h(
      "p.group",
      button("digest.seen", toggleSeen, `${item.classList.contains("seen")}`),
      organisation && button("digest.correct", () => correct(number, Number(organisation), signal)),
      h("a.button.quiet", { href: href("review", { number }) }, t("digest.read")),
    ),
  );
}

export async function digest(parameters, signal) {
  await settled();
  const days = PERIODS.find((one) => one === parameters.get("days")) ?? PERIODS[0];
  const since = new Date(Date.now() - days * DAY).toISOString();
  const { watch_list: name, html } = await get("archive/digest", { since }, signal);
  const chooser = fileButton(t(name ? "digest.replace" : "digest.upload"), upload);
  if (!name) {
    addEventListener("drop", ondrop, { capture: true, signal });
    return empty(h("h1", t("digest.start")), h("p", t("digest.intro")), h("p.actions", chooser));
  }
  // The server escapes the view's text, and no script in markup would pass the page's policy.
  const view = new DOMParser().parseFromString(html, "text/html").body.firstElementChild;
  translate(view);
  view.querySelectorAll(".item").forEach((item, position) => addButtons(item, position, signal));
  const periods = Object.fromEntries(
    PERIODS.map((one) => [one, t("digest.days", { count: +one })]),
  );
  const period = menu("period", periods, days, (days) => navigate(href("digest", { days })));
  const files = exportButtons(
    "vihje-digest",
    "archive/digest/export",
    { since },
    { Excel: "xlsx", HTML: "html" },
  );
  const fresh = { class: !history.state && "fresh" }; // Returning to a place needs true heights.
  return h(
    "div.digest-page",
    fresh,
    h("div.actions", period, files, h("span.note", name), chooser),
    view,
  );
}
