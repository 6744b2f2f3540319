// A key does what a click on the control with that `data-key` does.

import { $ } from "./dom.js";

export function listenToKeys({ isBusy, currentSlider }) {
  // A control that kept the focus after a click would take Enter and the arrows for itself.
  addEventListener("pointerup", ({ target }) => target.closest?.("button, input")?.blur());
  addEventListener("change", ({ target }) => target.matches("#photos, #method, :checked") && target.blur());

  addEventListener("keydown", (event) => {
    if ($("comparison").open || event.altKey || isBusy()) return;
    let key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (event.target !== document.body && /^(Enter|Arrow)/.test(key)) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      if (event.shiftKey) key = "y";
    }
    if (key === "Backspace") key = "z";
    if (event.repeat && !"zy+=-[]".includes(key)) return;

    const slider = currentSlider();
    const control = document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
    if (control) {
      control.click();
    } else if (slider && (key === "[" || key === "]")) {
      const step = Math.ceil(slider.valueAsNumber / 5);
      slider.valueAsNumber += key === "[" ? -step : step;
      slider.dispatchEvent(new Event("input"));
    } else if (key === "m") {
      $("method").selectedIndex = ($("method").selectedIndex + 1) % $("method").length;
      $("method").onchange();
    } else {
      return;
    }
    event.preventDefault();
  });
}
