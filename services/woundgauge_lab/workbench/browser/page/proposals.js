// Keeps the proposed regions in step with the view, the method and its parameters.

import { call, session } from "./api.js";
import { $, make, say } from "./dom.js";
import { Grid } from "./shapes.js";

const SETTLE_MS = 70;

// `wantedFor` gives the photo that needs regions, if there is one. Returns the refresh function.
export function proposeRegions(stage, wantedFor) {
  let timer;
  let wanted = 0;
  let queue = Promise.resolve();

  async function fetchRegions(request) {
    const photo = wantedFor();
    if (request !== wanted || !photo) return;
    const box = stage.visibleBox;
    const sliders = [...$("parameters").querySelectorAll("input")];
    const parameters = Object.fromEntries(sliders.map((each) => [each.name, each.valueAsNumber]));
    const reply = await call(photo, "regions", { box, method: $("method").value, parameters, gamma: stage.gamma });
    const cells = new Uint16Array(await reply.arrayBuffer());
    if (request !== wanted) return;
    stage.regions = new Grid(cells, Number(reply.headers.get("columns")), box);
    stage.redraw("regions");
    stage.element.dataset.regions = "ready";
  }

  function refresh() {
    const request = ++wanted;
    stage.element.dataset.regions = wantedFor() ? "waiting" : "off";
    if (!wantedFor()) stage.regions = undefined;
    stage.redraw("regions");
    clearTimeout(timer);
    // One at a time, since the server cannot drop a proposal that it has begun.
    timer = setTimeout(() => {
      queue = queue.then(() => fetchRegions(request)).catch((error) => say(error.message));
    }, SETTLE_MS);
  }

  const controls = new Map();
  for (const [name, { title, parameters }] of Object.entries(session.methods)) {
    $("method").add(new Option(title, name));
    controls.set(name, parameters.map(({ name, title, least, most, default: value }) => {
      const shown = make("output", { value });
      const slider = make("input", { type: "range", name, min: least, max: most, value });
      slider.oninput = () => {
        shown.value = slider.value;
        refresh();
      };
      return make("label", {}, title, slider, shown);
    }));
  }
  $("method").onchange = () => {
    $("parameters").replaceChildren(...controls.get($("method").value));
    refresh();
  };
  $("method").onchange();
  return refresh;
}
