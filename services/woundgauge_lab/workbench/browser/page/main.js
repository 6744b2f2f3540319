// Joins the controls to the stage, the tools and the work.

import { session } from "./api.js";
import { $, press, say } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { showPalette } from "./palette.js";
import { listenToPointers } from "./pointer.js";
import { proposeRegions } from "./proposals.js";
import { showReview } from "./review.js";
import { Stage } from "./stage.js";
import { brushTool, polygonTool, regionsTool, wandTool } from "./tools.js";
import { Work } from "./work.js";

addEventListener("unhandledrejection", ({ reason }) => say(reason.message));

const stage = new Stage($("stage"), session.classes);
const work = new Work(stage);
const palette = showPalette();

function paint(spans, { chosen: { value }, covers } = palette) {
  stage.redrawMaskRows(...stage.mask.paint(spans, value, covers));
  showPhotoOnly(false);
}

function commit() {
  const heldBack = !stage.mask.commit() && palette.covers && tool !== tools.eraser;
  say(heldBack ? "Nothing changed. To paint across the outline, turn off “Keep to the outline”." : "");
}

function showPhotoOnly(on) {
  $("bare").checked = on;
  $("stage").classList.toggle("bare", on);
}

const kit = { stage, paint, commit, size: $("size"), tolerance: $("tolerance") };
const tools = {
  regions: regionsTool({ ...kit, parameters: $("parameters") }),
  polygon: polygonTool({
    ...kit,
    onClosed() {
      if (palette.chosen.name !== "wound") return;
      $("keep").checked = true;
      say("Tissues now stay inside the outline, and skin classes outside.");
    },
  }),
  brush: brushTool({ ...kit, hint: "Drag to paint." }),
  eraser: brushTool({ ...kit, hint: "Drag to erase.", paint: (spans) => paint(spans, { chosen: { value: 0 } }) }),
  wand: wandTool(kit),
  move: { hint: "Drag to move, and scroll or pinch to zoom." },
};
const outline = tools.polygon.points;
let tool;

const refreshRegions = proposeRegions(stage, () => tool === tools.regions && work.photo?.id);
stage.onViewChange = refreshRegions;
const pointers = listenToPointers(stage, () => tool);
listenToKeys({ isBusy: () => pointers.isDrawing, currentSlider: () => tool.slider });

const toolButtons = document.querySelectorAll("button[data-tool]");
for (const button of toolButtons) {
  const name = button.dataset.tool;
  button.onclick = () => {
    tool = tools[name];
    press(toolButtons, button);
    for (const each of document.querySelectorAll("[data-for]")) each.hidden = !each.dataset.for.includes(name);
    $("hint").textContent = tool.hint;
    $("stage").dataset.tool = name;
    stage.redraw("tool");
    refreshRegions();
  };
}
toolButtons[0].click();

function leaving(go) {
  if (!outline.length) return go();
  $("photos").value = work.photo.id;
  document.querySelector("button[data-tool=polygon]").click();
  say("Close or cancel your outline first.");
}

const open = (index) => leaving(() => work.open(index));
$("photos").onchange = () => open($("photos").selectedIndex);
$("previous").onclick = () => open($("photos").selectedIndex - 1);
$("next").onclick = () => open($("photos").selectedIndex + 1);

const onThePhoto = {
  finish: () => leaving(() => work.finish()),
  predict: () => work.predict(),
  review: () => work.outbox.send().then(() => showReview(work.photo.id)),
  undo: () => (tool === tools.polygon && outline.length ? outline.pop() : stage.mask.undo()),
  fill() {
    if (palette.chosen.place !== "bed") return say("Choose a tissue of the bed first.");
    stage.mask.replace(palette.unstated, palette.chosen.value);
    say(stage.mask.commit() ? "" : "There is no bed left without a tissue.");
  },
  redo: () => stage.mask.redo(),
  "close-outline": () => tools.polygon.close(),
  "cancel-outline": () => outline.splice(0),
  "zoom-in": () => stage.zoomBy(1.5),
  "zoom-out": () => stage.zoomBy(1 / 1.5),
  fit: () => stage.fit(),
};
for (const [id, act] of Object.entries(onThePhoto)) {
  $(id).onclick = () => {
    if (work.photo) act();
    stage.redraw("tool");
  };
}

$("bare").onchange = () => showPhotoOnly($("bare").checked);
$("size").oninput = () => stage.redraw("tool");
$("opacity").oninput = () => {
  stage.opacity = $("opacity").valueAsNumber / 100;
  stage.redraw("mask");
};
$("gamma").oninput = () => {
  stage.gamma = $("gamma").valueAsNumber;
  stage.redraw("photo");
  refreshRegions();
};

$("annotator").textContent = `${session.annotator} (${session.kind})`;
$("fill").hidden = !palette.unstated;
$("predict").hidden = session.blind;
await work.outbox.send();
const named = session.photos.findIndex(({ id }) => `#${encodeURIComponent(id)}` === location.hash);
await work.open(named >= 0 ? named : Math.max(0, session.photos.findIndex(({ state }) => state !== "finished")));
