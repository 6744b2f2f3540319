// Shapes as spans, [row, left, right), of the photo's pixels whose centres they hold.

const firstCentreFrom = (position) => Math.ceil(position - 0.5);

// By the non-zero rule, so that a freehand outline which overlaps its start has no hole.
export function* polygonSpans(points) {
  const ys = points.map(([, y]) => y);
  const end = firstCentreFrom(Math.max(...ys));
  for (let row = firstCentreFrom(Math.min(...ys)); row < end; row++) {
    const y = row + 0.5;
    const crossings = [];
    points.forEach(([x1, y1], i) => {
      const [x0, y0] = points.at(i - 1);
      if (y0 <= y !== y1 <= y) {
        crossings.push([x0 + ((y - y0) * (x1 - x0)) / (y1 - y0), Math.sign(y1 - y0)]);
      }
    });
    crossings.sort(([a], [b]) => a - b);
    let winding = 0;
    for (const [i, [x, direction]] of crossings.entries()) {
      winding += direction;
      if (winding) yield [row, firstCentreFrom(x), firstCentreFrom(crossings[i + 1][0])];
    }
  }
}

function* discSpans([x, y], radius) {
  for (let row = firstCentreFrom(y - radius); row < firstCentreFrom(y + radius); row++) {
    const half = Math.sqrt(Math.max(0, radius ** 2 - (row + 0.5 - y) ** 2));
    yield [row, firstCentreFrom(x - half), firstCentreFrom(x + half)];
  }
}

// One step of a brush stroke, whose start is painted already.
export function* strokeSpans([x0, y0], [x1, y1], radius) {
  yield* discSpans([x1, y1], radius);
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (!length) return;
  const [dx, dy] = [((y1 - y0) * radius) / length, ((x0 - x1) * radius) / length];
  yield* polygonSpans([[x0 + dx, y0 + dy], [x1 + dx, y1 + dy], [x1 - dx, y1 - dy], [x0 - dx, y0 - dy]]);
}

// Numbered cells stretched over a box of the photo.
export class Grid {
  constructor(cells, columns, [left, top, right, bottom]) {
    Object.assign(this, { cells, columns, left, top, rows: cells.length / columns });
    this.cellWidth = (right - left) / columns;
    this.cellHeight = (bottom - top) / this.rows;
  }

  numberAt([x, y]) {
    const column = Math.floor((x - this.left) / this.cellWidth);
    const row = Math.floor((y - this.top) / this.cellHeight);
    const inside = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    return inside ? this.cells[row * this.columns + column] : undefined;
  }

  *spans(number) {
    const { cells, columns } = this;
    const x = (column) => firstCentreFrom(this.left + column * this.cellWidth);
    const y = (row) => firstCentreFrom(this.top + row * this.cellHeight);
    for (let at = cells.indexOf(number); at >= 0; at = cells.indexOf(number, at)) {
      const [row, first] = [Math.floor(at / columns), at % columns];
      while (at < (row + 1) * columns && cells[at] === number) at++;
      for (let line = y(row); line < y(row + 1); line++) yield [line, x(first), x(at - row * columns)];
    }
  }
}

// 1 for each pixel joined to the seed by others whose channels are all within `tolerance` of it.
export function flood({ data, width, height }, [x, y], tolerance) {
  const chosen = new Uint8Array(width * height);
  const seed = Math.floor(y) * width + Math.floor(x);
  const [red, green, blue] = data.subarray(4 * seed);
  const isOpen = (at) =>
    !chosen[at] &&
    Math.abs(data[4 * at] - red) <= tolerance &&
    Math.abs(data[4 * at + 1] - green) <= tolerance &&
    Math.abs(data[4 * at + 2] - blue) <= tolerance &&
    data[4 * at + 3] > 0;
  for (const seeds = [seed]; seeds.length; ) {
    let left = seeds.pop();
    if (!isOpen(left)) continue;
    const row = left - (left % width);
    let right = left + 1;
    while (left > row && isOpen(left - 1)) left--;
    while (right < row + width && isOpen(right)) right++;
    chosen.fill(1, left, right);
    for (const step of [-width, width]) {
      if (row + step < 0 || row + step >= chosen.length) continue;
      for (let at = left + step, wasOpen = false; at < right + step; at++) {
        const open = isOpen(at);
        if (open && !wasOpen) seeds.push(at);
        wasOpen = open;
      }
    }
  }
  return chosen;
}
