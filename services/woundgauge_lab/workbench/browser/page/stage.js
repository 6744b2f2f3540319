// Shows the photo, the label, the proposed regions and the tool, zoomed and panned together.
// Each layer is the size of the screen, so drawing costs the same for any size of photo.

const LAYERS = ["photo", "mask", "regions", "tool"];
const MAX_SCALE = 40;

export class Stage {
  scale = 1; // screen pixels for each pixel of the photo
  left = 0; // where the photo's corner is on the stage
  top = 0;
  gamma = 1;
  opacity = 0.3;
  #stale = new Set();
  #paintedRows; // of the photo, when nothing else of the mask has changed
  #colours = new Uint32Array(256);

  constructor(element, classes) {
    this.element = element;
    for (const { value, colour } of classes) {
      this.#colours[value] = parseInt(colour.match(/\w\w/g).reverse().join(""), 16);
    }
    this.unstated = classes.find(({ name }) => name === "wound")?.value;
    this.layers = Object.fromEntries(LAYERS.map((name) => [
      name,
      element.appendChild(document.createElement("canvas")).getContext("2d", { willReadFrequently: true }),
    ]));
    this.#resize();
    new ResizeObserver(() => this.#resize()).observe(element);
  }

  #resize() {
    this.width = Math.max(1, this.element.clientWidth);
    this.height = Math.max(1, this.element.clientHeight);
    for (const { canvas } of Object.values(this.layers)) {
      Object.assign(canvas, { width: this.width, height: this.height });
    }
    if (this.picture) this.panBy(0, 0);
  }

  show(picture, mask) {
    this.picture?.close();
    Object.assign(this, { picture, mask, regions: undefined });
    if (picture) this.fit();
    else this.redraw(...LAYERS);
  }

  get #fitScale() {
    return Math.min(this.width / this.picture.width, this.height / this.picture.height);
  }

  fit() {
    this.scale = this.#fitScale;
    this.left = (this.width - this.picture.width * this.scale) / 2;
    this.top = (this.height - this.picture.height * this.scale) / 2;
    this.panBy(0, 0);
  }

  zoomBy(factor, [x, y] = [this.width / 2, this.height / 2]) {
    const scale = Math.max(this.#fitScale, Math.min(MAX_SCALE, this.scale * factor));
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.panBy((this.left - x) * growth, (this.top - y) * growth);
  }

  // The stage's middle always stays on the photo.
  panBy(dx, dy) {
    const hold = (corner, middle, length) => Math.min(middle, Math.max(middle - length * this.scale, corner));
    this.left = hold(this.left + dx, this.width / 2, this.picture.width);
    this.top = hold(this.top + dy, this.height / 2, this.picture.height);
    this.redraw(...LAYERS);
    this.onViewChange?.();
  }

  toPhoto([x, y]) { return [(x - this.left) / this.scale, (y - this.top) / this.scale]; }
  toScreen([x, y]) { return [x * this.scale + this.left, y * this.scale + this.top]; }
  get box() { return [...this.toPhoto([0, 0]), ...this.toPhoto([this.width, this.height])]; }

  get visibleBox() {
    const [left, top, right, bottom] = this.box;
    return [
      Math.max(0, Math.floor(left)),
      Math.max(0, Math.floor(top)),
      Math.min(this.picture.width, Math.ceil(right)),
      Math.min(this.picture.height, Math.ceil(bottom)),
    ];
  }

  get shownPixels() { return this.layers.photo.getImageData(0, 0, this.width, this.height); }

  redraw(...names) {
    if (!this.#stale.size) requestAnimationFrame(() => this.#draw());
    for (const name of names) this.#stale.add(name);
  }

  redrawMaskRows(first, last) {
    const [from, to] = this.#paintedRows ?? [first, last];
    this.#paintedRows = [Math.min(from, first), Math.max(to, last)];
    this.redraw("tool");
  }

  #draw() {
    if (this.#paintedRows && this.picture && !this.#stale.has("mask")) {
      const [first, last] = this.#paintedRows;
      const top = Math.max(0, Math.floor(this.toScreen([0, first])[1]));
      const bottom = Math.min(this.height, Math.ceil(this.toScreen([0, last + 1])[1]) + 1);
      if (top < bottom) this.#drawMask(this.layers.mask, top, bottom);
    }
    this.#paintedRows = undefined;
    for (const name of this.#stale) {
      const context = this.layers[name];
      context.clearRect(0, 0, this.width, this.height);
      if (!this.picture) continue;
      if (name === "photo") this.#drawPhoto(context);
      if (name === "mask") this.#drawMask(context);
      if (name === "regions" && this.regions) this.#drawRegions(context);
      if (name === "tool") this.drawTool?.(context);
    }
    this.#stale.clear();
  }

  #drawPhoto(context) {
    const { picture, scale } = this;
    context.imageSmoothingQuality = "medium";
    context.drawImage(picture, this.left, this.top, picture.width * scale, picture.height * scale);
    if (this.gamma === 1) return;
    const curve = Uint8ClampedArray.from({ length: 256 }, (_, v) => 255 * (v / 255) ** (1 / this.gamma));
    const image = this.shownPixels;
    const { data } = image;
    for (let i = 0; i < data.length; i++) data[i] = curve[data[i]];
    context.putImageData(image, 0, 0);
  }

  #drawMask(context, top, bottom) {
    const { values, width, height } = this.mask;
    // Bed with no tissue yet is barely tinted, since its colours are still to be judged.
    const alpha = (value) => Math.round(255 * this.opacity * (value === this.unstated ? 0.2 : 1)) << 24;
    const inside = this.#colours.map((colour, value) => value && colour | alpha(value));
    const grid = { cells: values, columns: width, rows: height, left: 0, top: 0, cellWidth: 1, cellHeight: 1 };
    this.#drawGrid(context, grid, inside, (a, b) => this.#colours[Math.max(a, b)] | 0xff000000, top, bottom);
  }

  #drawRegions(context) {
    this.#drawGrid(context, this.regions, new Uint32Array(2 ** 16), () => 0x58ffffff);
  }

  // Colours each screen pixel by the cell under it, or by `edge` where two numbers meet.
  #drawGrid(context, grid, inside, edge, top = 0, bottom = this.height) {
    const { cells, columns, rows } = grid;
    const { width } = this;
    const image = context.createImageData(width, bottom - top);
    const out = new Uint32Array(image.data.buffer);
    const columnAt = Int32Array.from({ length: width + 1 }, (_, x) =>
      Math.floor((this.toPhoto([x - 0.5, 0])[0] - grid.left) / grid.cellWidth));
    const rowAt = (y) => Math.floor((this.toPhoto([0, y + 0.5])[1] - grid.top) / grid.cellHeight);
    for (let y = top; y < bottom; y++) {
      const row = rowAt(y);
      if (row < 0 || row >= rows) continue;
      const [here, above] = [row * columns, Math.max(0, rowAt(y - 1)) * columns];
      for (let x = 0; x < width; x++) {
        const column = columnAt[x + 1];
        if (column < 0 || column >= columns) continue;
        const number = cells[here + column];
        let other = cells[above + column];
        if (other === number && columnAt[x] >= 0) other = cells[here + columnAt[x]];
        out[(y - top) * width + x] = other === number ? inside[number] : edge(number, other);
      }
    }
    context.putImageData(image, 0, top);
  }
}
