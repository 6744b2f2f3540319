// One visit's part of the form, and its photo.
import { base64, call } from "./api.js";
import { answersOf, fieldsOf } from "./fields.js";

const YES_NO = [["Unknown", ""], ["Yes", "true"], ["No", "false"]];
const options = (pairs) => pairs.map((pair) => new Option(...pair));

export class Visit {
  node = document.querySelector("#visit").content.firstElementChild.cloneNode(true);
  measured = Promise.resolve();
  #file;
  #attempt = 0;

  constructor() {
    for (const select of this.#all(".yes-no")) select.append(...options(YES_NO));
    for (const input of this.#all("[type=file]")) input.onchange = () => this.#take(input);
    for (const control of this.#all(".scale")) control.onchange = () => this.#rescale();
  }

  // The field's own control or, for a group such as "by_hand", its first.
  control(path) {
    return this.#all("[name]").find(({ name }) => name === path || name.startsWith(`${path}.`));
  }

  get fields() {
    return { ...fieldsOf(this.#all("[name]:not(.scale)")), earlier_reply: this.reply };
  }

  get answers() {
    return answersOf(this.#all("[name]:not([name=time])"));
  }

  #all(selector) {
    return [...this.node.querySelectorAll(selector)];
  }

  #take(input) {
    if (!input.files.length) return;
    this.#file = input.files[0];
    input.value = "";
    // These were said of the photo before.
    for (const select of this.#all(".photo select")) select.value = "";
    this.#show({});
    this.measured = this.#measure();
  }

  #rescale() {
    for (const input of this.#all("input.scale")) {
      input.closest("label").hidden = input.name !== this.control("scale").value;
    }
    if (this.#file) this.measured = this.#measure();
  }

  async #measure() {
    const attempt = ++this.#attempt;
    this.node.querySelector(".status").textContent = "Measuring…";
    let outcome;
    try {
      const scale = fieldsOf(this.#all("input.scale"));
      const request = { photo: await base64(this.#file), ...scale, include_overlay: true };
      const { overlay_jpeg, ...reply } = await call("QuantificationService/Quantify", request);
      outcome = { status: reply.summary, reply, overlay: `data:image/jpeg;base64,${overlay_jpeg}` };
    } catch (error) {
      outcome = { problem: `Photo not used. ${error.message}` };
    }
    if (attempt === this.#attempt) this.#show(outcome);
  }

  // A photo that failed may have met a passing fault, so each assessment tries it again.
  settled() {
    if (this.problem) this.measured = this.#measure();
    return this.measured;
  }

  #show({ status, problem, reply, overlay }) {
    Object.assign(this, { problem, reply, overlay });
    const line = this.node.querySelector(".status");
    line.textContent = problem ?? status;
    line.classList.toggle("problem", Boolean(problem));
    this.node.querySelector(".photo").hidden = !reply;
    if (!reply) return;
    this.node.querySelector("img").src = overlay;
    const wounds = (reply.wounds ?? []).map(({ number, bed }) =>
      [`Wound ${number}${bed.area_cm2 ? `, ${bed.area_cm2.toFixed(2)} cm²` : ""}`, number]);
    const picker = this.control("wound_number");
    picker.replaceChildren(...options([["Pick one; 1 is the largest", ""], ...wounds]));
    picker.closest("label").hidden = wounds.length < 2;
  }
}
