// Turns mouse, pen and touch into strokes of the current tool, or into zoom and pan.

export function listenToPointers(stage, currentTool) {
  const { element } = stage;
  const pressed = new Map(); // pointer id to its place on the stage
  let stroke; // the pointer that is drawing, and its tool
  let hover;
  let hasPen = false; // with a pen about, a finger or a resting palm never draws

  const place = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const abandon = () => {
    stroke?.tool.abandon?.();
    stroke = undefined;
    stage.mask.abandon();
    stage.redraw("mask", "tool");
  };
  const on = (name, handle) => element.addEventListener(name, (event) => {
    if (!stage.picture || element.ariaBusy === "true") return;
    handle(event);
    stage.redraw("tool");
  }, { passive: false });

  on("pointerdown", (event) => {
    const isTouch = event.pointerType === "touch";
    hasPen ||= event.pointerType === "pen";
    if (isTouch && hasPen && stroke) return;
    if (stroke) abandon(); // a second finger: this is a pinch
    if (event.isPrimary) pressed.clear();
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, place(event));
    const tool = currentTool();
    if (pressed.size > 1 || event.button !== 0 || (isTouch && hasPen) || !tool.down) return;
    stroke = { id: event.pointerId, tool };
    tool.down(stage.toPhoto(place(event)));
  });

  on("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), place(event)];
    hover = event.pointerType === "touch" ? undefined : to;
    if (!from) return;
    pressed.set(event.pointerId, to);
    if (stroke) return stroke.tool.drag?.(stage.toPhoto(from), stage.toPhoto(to));
    const [, other] = [...pressed].find(([id]) => id !== event.pointerId) ?? [];
    if (!other) return stage.panBy(to[0] - from[0], to[1] - from[1]);
    const gap = ([x, y]) => Math.max(1, Math.hypot(x - other[0], y - other[1]));
    stage.panBy((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
    stage.zoomBy(gap(to) / gap(from), [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
  });

  on("pointerup", (event) => {
    pressed.delete(event.pointerId);
    if (stroke?.id !== event.pointerId) return;
    stroke.tool.up();
    stroke = undefined;
  });
  on("pointercancel", (event) => {
    pressed.delete(event.pointerId);
    if (stroke?.id === event.pointerId) abandon();
  });
  on("pointerleave", () => { hover = undefined; });
  on("contextmenu", (event) => event.preventDefault());
  on("wheel", (event) => {
    event.preventDefault();
    stage.zoomBy(2 ** (-Math.max(-200, Math.min(200, event.deltaY)) / 300), place(event));
  });

  stage.drawTool = (context) => currentTool().draw?.(context, hover && stage.toPhoto(hover));
  return { get isDrawing() { return Boolean(stroke); } };
}
