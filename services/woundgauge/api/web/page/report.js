// An assessment, for the screen and for paper.
import { healingCurve, star, tissueBar } from "./charts.js";
import { facts, html, list } from "./dom.js";
import { labelOf, reveal } from "./fields.js";

const card = (id, title, ...children) =>
  html("section", { class: `card ${id}` }, html("h2", {}, title), ...children);
const lead = (text) => html("p", { class: "lead" }, text);
const note = (text) => html("p", { class: "note" }, text);
const rules = (fired = [], listed = []) =>
  list(fired.filter(({ id }) => !listed.some((rule) => rule.id === id))
    .map((rule) => rule.text + (rule.provisional ? "*" : "")));
const range = (r) =>
  `${r.percent.toFixed(1)}% (${Math.round(r.low_percent)} to ${Math.round(r.high_percent)})`;

// `form` gives the form's visits, its answers about the wound, and the control of a field.
export function report(reply, form) {
  const flags = (reply.flags ?? []).map(({ message, times }) =>
    times ? `${message} (${times.join(", ")})` : message);
  const investigational = reply.visits.some((visit) => visit.to_confirm);
  return [
    advice(reply, form),
    reply.missing && card("missing", "Still to answer", list(reply.missing.map((path) => question(path, reply, form)))),
    trend(reply.trend),
    flags.length > 0 && card("flags", "Limits", list(flags)),
    ...reply.visits.toReversed().map((each) => visit(each, form.visits[each.index])),
    investigational && note("* Investigational: a finding of the device that a clinician must confirm."),
    note(`woundgauge ${reply.software_version}, bundle ${reply.bundle_digest.slice(0, 12)}. ` +
      `Rule table ${reply.advice.rules_version} awaits a clinician's approval.`),
  ].filter(Boolean);
}

function advice({ advice, provisional_advice: provisional, visits }, form) {
  const latest = visits.at(-1);
  return card(`advice ${advice.urgency}`, `Advice for ${latest.time}`,
    lead(advice.summary),
    advice.rules && note("Rules that fired:"),
    rules(advice.rules),
    provisional && html("div", { class: "provisional" },
      html("h3", {}, "If you confirm the device's findings*"),
      html("p", {}, provisional.summary),
      rules(provisional.rules, advice.rules)),
    note(form.answers.join(" · ")));
}

function question(path, reply, form) {
  const control = form.control(path);
  const visit = reply.visits.slice(0, -1).find(({ index }) => path.startsWith(`visits.${index}.`));
  const label = path.endsWith("by_hand") ? "Size by hand" : labelOf(control);
  const link = html("button", { class: "link" }, label, visit && ` (${visit.time})`);
  link.onclick = () => reveal(control);
  return link;
}

function trend({ summary, size, tissues = [] }) {
  const { four_week: check, projected_closing: closing, edge_advance_mm_per_week: edge } = size ?? {};
  const changed = tissues.filter((tissue) => tissue.first_percent || tissue.latest_percent);
  return card("trend", "Healing",
    lead(summary + star(size?.evidence)),
    size && healingCurve(size),
    facts([
      size && ["Reduction", range(size.area_reduction)],
      check && ["At four weeks",
        `${range(check.reduction)}: ${check.flagged ? "FLAGGED, under" : "meets"} the target of ` +
        `${check.target_percent}%${check.within_error ? ", within the error" : ""}`],
      edge !== undefined && ["Edge advance", `${edge.toFixed(2)} mm a week`],
      closing && ["Projected closing", closing.date],
      closing && ["At the earliest", closing.earliest],
      closing && ["At the latest", closing.latest],
      ...changed.map((t) => [`Share of ${t.name}`,
        `${Math.round(t.first_percent)}% to ${Math.round(t.latest_percent)}%${star(t.evidence)}`]),
    ]));
}

function visit(assessed, entered) {
  const { size, tissues = [], granulation_ratio: ratio } = assessed;
  const tissue = (name) => tissues.find((each) => each.name === name);
  const seen = (each) => each ? (each.seen ? "Seen" : "Not seen") + star(each.evidence) : "Unknown";
  const sized = (text) => (size.cut_off ? "At least " : "") + text + star(size.evidence);
  const pair = (a, b) => sized(`${a.toFixed(1)} × ${b.toFixed(1)} cm`);
  const points = (name) => {
    const provisional = assessed.provisional_push?.[name];
    return `${assessed.push[name] ?? (provisional === undefined ? "?" : `${provisional}*`)}`;
  };
  return card("assessed", `Visit of ${assessed.time}`,
    entered.overlay && html("img", { src: entered.overlay, alt: "The photo, with the device's outlines" }),
    html("div", {},
      entered.problem && html("p", { class: "problem" }, entered.problem),
      tissueBar(tissues),
      facts([
        !size && ["Size", assessed.closed ? "Closed" : "Unknown"],
        size?.area_cm2 && ["Area", sized(`${size.area_cm2.toFixed(2)} cm² ± ${Math.round(size.error_percent)}%`)],
        size?.length_cm && ["Longest × across", pair(size.length_cm, size.width_cm)],
        size?.head_to_toe_cm && ["Head-toe × side", pair(size.head_to_toe_cm, size.side_to_side_cm)],
        ["Granulation ratio",
          ratio === undefined ? "Unknown" : ratio.toFixed(2) + star(tissue("granulation").share_evidence)],
        ["New epithelium", seen(tissue("epithelial"))],
        ...["slough", "necrosis", "bone"].map((name) => [name, seen(tissue(name))]),
        ["PUSH 3.0", `${points("total")} of 17`],
        ["Its parts", ["size", "exudate", "tissue"].map((p) => `${p} ${points(`${p}_points`)}`).join(", ")],
      ]),
      note(entered.answers.join(" · "))));
}
