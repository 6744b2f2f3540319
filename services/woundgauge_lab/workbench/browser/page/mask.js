// The label: one class value for each pixel of the upright photo.
// An edit is a flat list of runs, [start, length, value, ...], over the pixels in reading order.

export class Mask {
  #done = [];
  #undone = [];
  #stroke = { before: [], after: [] };

  constructor(width, height, onEdit) {
    this.width = width;
    this.height = height;
    this.values = new Uint8Array(width * height);
    this.onEdit = onEdit;
  }

  get canRedo() { return this.#undone.length > 0; }

  #write(runs) {
    for (let i = 0; i < runs.length; i += 3) {
      this.values.fill(runs[i + 2], runs[i], runs[i] + runs[i + 1]);
    }
  }

  // Takes up the edits that make the saved label, and keeps a stroke that is under way.
  load(edits) {
    this.values.fill(0);
    for (const runs of [...edits, this.#stroke.after]) this.#write(runs);
  }

  // `spans` are [row, left, right); `covers[v]` says whether a pixel of value v may be painted.
  // Returns the first and last rows.
  paint(spans, value, covers) {
    let [first, last] = [this.height, 0];
    for (const [y, left, right] of spans) {
      if (y < 0 || y >= this.height) continue;
      const row = y * this.width;
      this.#paintRun(row + Math.max(0, left), row + Math.min(this.width, right), value, covers);
      [first, last] = [Math.min(first, y), Math.max(last, y)];
    }
    return [first, last];
  }

  paintRuns(runs) {
    for (let i = 0; i < runs.length; i += 3) {
      this.#paintRun(runs[i], runs[i] + runs[i + 1], runs[i + 2]);
    }
  }

  replace(old, value) {
    this.#paintRun(0, this.values.length, value, Array.from({ length: 256 }, (_, each) => each === old));
  }

  #paintRun(from, end, value, covers) {
    const { values } = this;
    for (let at = from; at < end; ) {
      const start = at;
      const old = values[at];
      while (at < end && values[at] === old) at++;
      if (old === value || covers?.[old] === false) continue;
      values.fill(value, start, at);
      this.#stroke.before.push(start, at - start, old);
      this.#stroke.after.push(start, at - start, value);
    }
  }

  #takeStroke() {
    const stroke = this.#stroke;
    this.#stroke = { before: [], after: [] };
    return stroke;
  }

  // Ends a stroke, and says whether it changed anything.
  commit() {
    const stroke = this.#takeStroke();
    if (!stroke.after.length) return false;
    this.#done.push(stroke);
    this.#undone = [];
    this.onEdit(stroke.after);
    return true;
  }

  abandon() { this.#write(this.#takeStroke().before); }
  undo() { this.#step(this.#done, this.#undone, "before"); }
  redo() { this.#step(this.#undone, this.#done, "after"); }

  #step(from, to, side) {
    const stroke = from.pop();
    if (!stroke) return;
    to.push(stroke);
    this.#write(stroke[side]);
    this.onEdit(stroke[side]);
  }
}
