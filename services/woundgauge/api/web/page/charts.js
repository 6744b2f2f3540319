// The tissue bar and the healing curve.
import { html, svg } from "./dom.js";

const BED = ["granulation", "slough", "necrosis", "bone"];
export const star = (...evidences) => (evidences.includes("EVIDENCE_INVESTIGATIONAL") ? "*" : "");

export function tissueBar(tissues = []) {
  const parts = tissues
    .filter(({ name, seen, share_percent }) => BED.includes(name) && seen && share_percent)
    .map((t) => ({ name: t.name, percent: t.share_percent, mark: star(t.share_evidence) }));
  if (!parts.length) return null;
  const rest = parts.reduce((left, part) => left - part.percent, 100);
  if (rest >= 0.5) parts.push({ name: "undetermined", percent: rest, mark: "" });
  let end = 0;
  const bar = parts.map(({ name, percent }) =>
    svg("rect", { class: name, x: (end += percent) - percent, width: percent, height: 1 }));
  const legend = parts.map(({ name, percent, mark }) =>
    html("span", {},
      svg("svg", { viewBox: "0 0 1 1" }, svg("rect", { class: name, width: 1, height: 1 })),
      `${name} ${percent < 1 ? "<1" : Math.round(percent)}%${mark}`));
  return html("figure", { class: "tissues" },
    svg("svg", { viewBox: "0 0 100 1", preserveAspectRatio: "none", "aria-hidden": true }, bar),
    html("figcaption", {}, legend));
}

export function healingCurve({ points, measure }) {
  const [left, right, top, bottom] = [40, 325, 12, 160];
  const highest = Math.max(...points.map((point) => point.high_cm2));
  const decade = 10 ** Math.floor(Math.log10(highest / 4));
  const step = [1, 2, 5, 10].map((k) => k * decade).find((size) => size >= highest / 4);
  const steps = Math.ceil(highest / step);
  const x = (point) => left + 10 + ((right - left - 10) * point.day) / points.at(-1).day;
  const y = (cm2) => bottom - ((bottom - top) * cm2) / (steps * step);
  const text = (x, y, anchor, words) => svg("text", { x, y, "text-anchor": anchor }, words);
  const grid = Array.from({ length: steps + 1 }, (_, k) => k * step).flatMap((cm2) => [
    svg("line", { class: "rule", x1: left, x2: right + 10, y1: y(cm2), y2: y(cm2) }),
    text(left - 6, y(cm2) + 4, "end", `${Number(cm2.toPrecision(3))}`),
  ]);
  const marks = points.flatMap((p) => [
    svg("line", { class: "range", x1: x(p), x2: x(p), y1: y(p.low_cm2), y2: y(p.high_cm2) }),
    svg("circle", { cx: x(p), cy: y(p.size_cm2), r: 4 }),
  ]);
  const title = `${measure === "SIZE_MEASURE_AREA" ? "Area" : "Length × width"} in cm², with 95% ranges`;
  return html("figure", { class: "curve" },
    html("figcaption", {}, title),
    svg("svg", { viewBox: "0 0 340 184", role: "img", "aria-label": title },
      grid,
      svg("polyline", { points: points.map((p) => `${x(p)},${y(p.size_cm2)}`).join(" ") }),
      marks,
      text(left, 178, "start", points[0].time),
      text(right + 10, 178, "end", points.at(-1).time)));
}
