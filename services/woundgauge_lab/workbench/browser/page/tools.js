// Each tool gets `down`, `drag` and `up` in the photo's coordinates, and may draw its cursor.

import { flood, Grid, polygonSpans, strokeSpans } from "./shapes.js";

function strokeVisibly(context) {
  for (const [colour, width] of [["#000", 3], ["#fff", 1.5]]) {
    Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke();
  }
}

export function regionsTool({ stage, paint, commit, parameters }) {
  let taken;
  const take = (point) => {
    const number = stage.regions?.numberAt(point);
    if (number === undefined || taken.has(number)) return;
    taken.add(number);
    paint(stage.regions.spans(number));
  };
  return {
    hint: "Click or drag over regions. [ and ] change their size. Scroll to zoom, and right-drag to move.",
    get slider() { return parameters.querySelector("input"); },
    down(point) {
      taken = new Set();
      take(point);
    },
    drag([x0, y0], [x1, y1]) {
      const steps = Math.ceil((Math.hypot(x1 - x0, y1 - y0) * stage.scale) / 2);
      for (let i = 1; i <= steps; i++) take([x0 + ((x1 - x0) * i) / steps, y0 + ((y1 - y0) * i) / steps]);
    },
    up: commit,
    draw(context, pointer) {
      const number = pointer && stage.regions?.numberAt(pointer);
      if (number === undefined) return;
      context.beginPath();
      for (const [y, left, right] of stage.regions.spans(number)) {
        context.rect(...stage.toScreen([left, y]), (right - left) * stage.scale, stage.scale);
      }
      Object.assign(context, { fillStyle: "#ffffff50" }).fill();
    },
  };
}

export function polygonTool({ stage, paint, commit, onClosed }) {
  const NEAR = 10; // screen pixels
  let lengthAtPress = 0;
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) * stage.scale;
  return {
    hint: "Click round the edge, or draw along it. End on the first point, or press Enter.",
    points: [],
    down(point) {
      lengthAtPress = this.points.length;
      this.points.push(point);
    },
    drag(_, point) {
      if (this.points.length && apart(point, this.points.at(-1)) > 4) this.points.push(point);
    },
    up() {
      const [first] = this.points;
      const hasLeft = this.points.some((point) => apart(point, first) > 2 * NEAR);
      if (hasLeft && apart(this.points.at(-1), first) < NEAR) this.close();
    },
    abandon() { this.points.splice(lengthAtPress); },
    close() {
      if (this.points.length < 3) return;
      paint(polygonSpans(this.points.splice(0)));
      commit();
      onClosed();
    },
    draw(context, pointer) {
      if (!this.points.length) return;
      const [x, y] = stage.toScreen(this.points[0]);
      context.beginPath();
      context.arc(x, y, NEAR, 0, 2 * Math.PI);
      context.moveTo(x, y);
      for (const point of [...this.points, pointer].filter(Boolean)) context.lineTo(...stage.toScreen(point));
      strokeVisibly(context);
    },
  };
}

export function brushTool({ stage, paint, commit, size, hint }) {
  // Never so small that it falls between the centres of pixels.
  const radius = () => Math.max(0.71, size.valueAsNumber / 2 / stage.scale);
  return {
    hint,
    slider: size,
    down(point) { this.drag(point, point); },
    drag(from, to) { paint(strokeSpans(from, to, radius())); },
    up: commit,
    draw(context, pointer) {
      if (!pointer) return;
      context.beginPath();
      context.arc(...stage.toScreen(pointer), radius() * stage.scale, 0, 2 * Math.PI);
      strokeVisibly(context);
    },
  };
}

export function wandTool({ stage, paint, commit, tolerance }) {
  return {
    hint: "Click to take the patch of similar colour. It stops at the edge of the view.",
    slider: tolerance,
    down(point) {
      const chosen = flood(stage.shownPixels, stage.toScreen(point), tolerance.valueAsNumber);
      paint(new Grid(chosen, stage.width, stage.box).spans(1));
    },
    up: commit,
  };
}
