// The form as a whole.
import { call } from "./api.js";
import { html } from "./dom.js";
import { answersOf, fieldsOf, labelOf, reveal } from "./fields.js";
import { report } from "./report.js";
import { Visit } from "./visit.js";

const $ = (selector) => document.querySelector(selector);
const wound = document.querySelectorAll("#wound select");
const visits = [];
let edition = 0; // of the form
let assessment;

// A result must never stand beside entries that it was not made from.
function changed() {
  edition++;
  $("#result").hidden = true;
  $("#problem").textContent = "";
  $("[aria-invalid]")?.removeAttribute("aria-invalid");
}

function addVisit() {
  const visit = new Visit();
  for (const control of visits.at(-1)?.node.querySelectorAll(".scale") ?? []) {
    // A marker is the same from visit to visit; a distance or a pixel's size is not.
    if ([control.name, control.value].includes("scale.marker_side_mm")) {
      visit.control(control.name).value = control.value;
    }
  }
  visit.control("scale").onchange();
  visit.node.querySelector(".remove").onclick = () => {
    if (!confirm("Remove this visit and its entries?")) return;
    visits.splice(visits.indexOf(visit), 1);
    visit.node.remove();
    changed();
  };
  visits.push(visit);
  $("#visits").append(visit.node);
  changed();
  return visit;
}

function control(path = "") {
  const [, index, rest] = path.match(/^visits\.(\d+)\.(.+)/) ?? [];
  return rest ? visits[index]?.control(rest) : [...wound].find(({ name }) => name === path);
}

function showProblem({ message, field }) {
  const culprit = control(field);
  const own = culprit && field.endsWith(culprit.name);
  const worded = message.replace(/visits\.(\d+)\.?/g, (_, index) => `Visit ${Number(index) + 1} `);
  $("#problem").textContent = own ? worded.replace(`${culprit.name}:`, `(${labelOf(culprit)}):`) : worded;
  culprit?.setAttribute("aria-invalid", true);
  culprit?.closest("details")?.setAttribute("open", "");
  reveal($("#problem"));
}

async function assess() {
  changed();
  const asked = edition;
  await Promise.all(visits.map((visit) => visit.settled()));
  const request = { ...fieldsOf(wound), visits: visits.map((visit) => visit.fields) };
  const reply = await call("HealingService/AssessHealing", request);
  if (asked !== edition) return;
  assessment = reply;
  $("#report").replaceChildren(...report(reply, { visits, answers: answersOf(wound), control }));
  $("#result").hidden = false;
  $("#result").focus({ preventScroll: true });
  $("#result").scrollIntoView();
}

async function saveFhir() {
  const { bundle_json } = await call("HealingService/ExportFhir", { healing: assessment });
  const href = URL.createObjectURL(new Blob([bundle_json], { type: "application/fhir+json" }));
  html("a", { href, download: "wound.fhir.json" }).click();
  URL.revokeObjectURL(href);
}

const busy = (button, work) => async (event) => {
  event.preventDefault();
  button.disabled = true;
  await work().catch(showProblem);
  button.disabled = false;
};

$("form").oninput = changed;
$("form").onsubmit = busy($("#assess"), assess);
$("#add").onclick = () => reveal(addVisit().control("time"));
$("#fhir").onclick = busy($("#fhir"), saveFhir);
$("#print").onclick = () => print();
addVisit().control("time").value = new Date().toLocaleDateString("sv"); // Swedish is ISO 8601
const untouched = edition;
window.onbeforeunload = () => edition > untouched || null;
