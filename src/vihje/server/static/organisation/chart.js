// Coverage over time: a column a period, with negative stories below the line and the rest above it.
// Widths are percentages, so the lettering keeps its size. In a narrow window the chart scrolls.
import { h, svg } from "../dom.js";
import { date, number, t } from "../i18n.js";
import { href } from "../router.js";

const [HEIGHT, TOP, BOTTOM] = [270, 12, 46];
const KINDS = ["negative", "unrated", "neutral", "positive"]; // from the bottom up
const MIN_COLUMN = 28; // pixels, enough for a finger
const MIN_TICK = 56; // pixels between two labels
const DAY = 86_400_000;
const TICKS = {
  day: { day: "numeric", month: "short" },
  week: { day: "numeric", month: "short" },
  month: { month: "short" },
  year: { year: "numeric" },
};

/** A period as the archive's search takes it. */
function dateRange(first, step) {
  const from = first.slice(0, { year: 4, month: 7 }[step]);
  const to =
    step === "week" ? new Date(Date.parse(first) + 6 * DAY).toISOString().slice(0, 10) : from;
  return { from, to };
}

/** The least of 1, 2, 5, 10, 20... that crosses `range` in six steps. */
function gridStep(range) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(range / 6)));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => range / step <= 6);
}

export function legend({ coverage, undated }) {
  const shown = KINDS.filter((kind) => coverage.some((period) => period[kind]));
  const swatch = (kind) =>
    svg("svg", { "aria-hidden": "true" }, svg("rect", { class: kind, width: 12, height: 12 }));
  return h(
    "p.legend",
    shown.map((kind) => h("span", swatch(kind), t(kind))),
    undated > 0 && h("span", t("coverage.undated", { count: undated })),
    h("span", t("coverage.choose")),
  );
}

export function chart({ value, coverage, step }) {
  const highest = Math.max(1, ...coverage.map((one) => one.unrated + one.neutral + one.positive));
  const deepest = Math.max(1, ...coverage.map((one) => one.negative));
  const gap = gridStep(highest + deepest);
  const [above, below] = [highest, deepest].map((count) => Math.ceil(count / gap) * gap);
  const unit = (HEIGHT - TOP - BOTTOM) / (above + below);
  const y = (count) => TOP + (above - count) * unit;
  const slot = 96 / coverage.length;
  const x = (place) => `${4 + place * slot}%`;
  const width = Math.min(0.62 * slot, 5);

  function grid() {
    const lines = [];
    for (let count = -below; count <= above; count += gap) {
      const ends = { x1: x(0), x2: "100%", y1: y(count), y2: y(count) };
      lines.push(
        svg("line", { ...ends, class: count ? "grid" : "axis" }),
        svg("text", { x: 0, y: y(count) + 4 }, number(Math.abs(count))),
      );
    }
    return lines;
  }

  function column(period, index) {
    const { from, to } = dateRange(period.date, step);
    const kinds = KINDS.filter((kind) => period[kind]);
    const counts = kinds.map((kind) => `${t(kind)} ${number(period[kind])}`).join(", ");
    let top = -period.negative;
    function block(kind) {
      top += period[kind];
      const left = x(index + 0.5 - width / slot / 2);
      const size = { width: `${width}%`, height: period[kind] * unit };
      return svg("rect", { class: kind, x: left, y: y(top), ...size });
    }
    const target = { x: x(index), y: 1, width: `${slot}%`, height: HEIGHT - BOTTOM + TOP - 2 };
    return (
      kinds.length > 0 &&
      svg(
        "a",
        { href: href("archive", { organisation: value, from, to }) },
        svg("title", {}, `${[...new Set([date(from), date(to)])].join(" – ")}: ${counts}`),
        svg("rect", { class: "slot", ...target }),
        kinds.map(block),
      )
    );
  }

  function ticks() {
    const columnWidth = Math.max(MIN_COLUMN, (0.8 * innerWidth) / coverage.length);
    const every = Math.ceil(Math.max(coverage.length / 12, MIN_TICK / columnWidth));
    let year;
    return coverage.flatMap((period, index) => {
      if (index % every) return [];
      const at = { "x": x(index + 0.5), "text-anchor": "middle" };
      const isNewYear = step !== "year" && year !== (year = period.date.slice(0, 4));
      return [
        svg("text", { ...at, y: HEIGHT - 20 }, date(period.date, TICKS[step])),
        isNewYear && svg("text", { ...at, y: HEIGHT - 3, class: "year" }, year),
      ];
    });
  }

  const scale = svg("g", { "aria-hidden": "true" }, grid(), ticks());
  const attributes = { "height": HEIGHT, "role": "group", "aria-label": t("coverage") };
  const node = svg("svg", attributes, scale, coverage.map(column));
  node.style.minWidth = `${coverage.length * MIN_COLUMN}px`;
  return h("div.chart", node);
}
