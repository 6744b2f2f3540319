// The list of photos and the open one: loading it, saving it and showing how far the work is.

import { call, session } from "./api.js";
import { takeSeconds } from "./clock.js";
import { $, say } from "./dom.js";
import { Mask } from "./mask.js";
import { Outbox } from "./outbox.js";

const MARKS = { new: "○", started: "◐", finished: "✓" };
const STARTS = {
  blank: "Blind: drawn from nothing.",
  published: "From the published outline.",
  prediction: "From the device's prediction, so biased as a reference.",
};

export class Work {
  photo; // undefined while one loads
  #record;
  #opening = 0;
  #otherTabs = new BroadcastChannel(session.workspace);

  constructor(stage) {
    this.stage = stage;
    this.outbox = new Outbox({
      onSaved: (id, record) => {
        this.#otherTabs.postMessage(id);
        const listed = session.photos.find((each) => each.id === id);
        if (listed !== this.photo) listed.state = record.finished ? "finished" : "started";
        if (id === this.photo?.id && ++this.#record.revision !== record.revision) this.#catchUp();
      },
      onState(state, reason) {
        $("saving").title = reason ?? "";
        $("saving").className = state;
        $("saving").textContent = {
          saved: "Saved",
          saving: "Saving…",
          failed: `Not saved yet; kept in this browser. ${reason}`,
        }[state];
      },
    });
    this.#otherTabs.onmessage = ({ data }) => data === this.photo?.id && this.#catchUp();
    for (const { id } of session.photos) $("photos").add(new Option("", id));
  }

  async open(index) {
    const photo = session.photos[index];
    if (!photo) return;
    const opening = ++this.#opening;
    $("photos").selectedIndex = index;
    history.replaceState(null, "", `#${encodeURIComponent(photo.id)}`);
    this.photo = undefined;
    $("keep").checked = false;
    this.stage.element.ariaBusy = "true";
    this.stage.show();
    this.showState();
    say("");
    const picture = await createImageBitmap(await (await call(photo.id, "picture")).blob());
    const mask = new Mask(picture.width, picture.height, (runs) => this.#save({ runs }));
    await this.outbox.read(photo.id, (label, unsent) => {
      if (opening !== this.#opening) return;
      this.photo = photo;
      this.stage.show(picture, mask);
      this.#take(label, unsent);
      this.stage.element.ariaBusy = "false";
      takeSeconds();
    });
  }

  #catchUp() {
    const { photo } = this;
    return this.outbox.read(photo.id, (label, unsent) => photo === this.photo && this.#take(label, unsent));
  }

  #take({ runs, record }, unsent) {
    this.#record = record;
    this.stage.mask.load([runs, ...unsent.map((change) => change.runs)]);
    const finished = (unsent.at(-1) ?? record).finished;
    this.photo.state = finished ? "finished" : runs.length || unsent.length ? "started" : "new";
    this.showState();
  }

  // Any edit reopens a finished label, so that a slip never changes a reference unseen.
  #save({ runs = [], finished = false }) {
    this.photo.state = finished ? "finished" : "started";
    this.showState();
    const { width, height } = this.stage.mask;
    return this.outbox.add(this.photo.id, { runs, finished, size: [width, height], seconds: takeSeconds() });
  }

  async finish() {
    const isEmpty = !this.stage.mask.values.some(Boolean);
    if (isEmpty && !confirm("Nothing is marked. Record that this photo shows none of the classes?")) return;
    this.#save({ finished: true });
    const { photos } = session;
    const at = photos.indexOf(this.photo);
    const next = [...photos.slice(at), ...photos].find(({ state }) => state !== "finished");
    if (next) await this.open(photos.indexOf(next));
    else say("Every photo is finished.");
  }

  async predict() {
    const { photo, stage: { mask } } = this;
    if (mask.values.some(Boolean)) return say("A prediction can only start an empty label.");
    say("Asking the device…");
    const { runs } = await (await call(photo.id, "prediction", {})).json();
    if (mask !== this.stage.mask) return;
    mask.paintRuns(runs);
    say(mask.commit() ? "" : "The device found no open wound.");
    await this.#catchUp();
  }

  showState() {
    const { photos } = session;
    photos.forEach(({ name, state }, i) => {
      const [option, text] = [$("photos").options[i], `${MARKS[state]} ${name}`];
      if (option.textContent !== text) option.textContent = text;
    });
    const finished = photos.filter(({ state }) => state === "finished").length;
    $("progress").textContent = `${finished} of ${photos.length} finished`;
    $("started").textContent = this.photo ? STARTS[this.#record.started_from] : "";
    $("finish").disabled = !this.photo;
    $("predict").disabled = !this.photo || this.photo.state === "finished";
    $("review").disabled = this.photo?.state !== "finished";
    $("redo").disabled = !this.stage.mask?.canRedo;
    this.stage.redraw("mask");
  }
}
