// Changes wait in the browser's storage until the server has them on disk, so that neither a
// reload nor a stopped server loses one. All tabs share the queue, and send it in order.

import { call, session } from "./api.js";

const PREFIX = `${session.workspace}/`;
const RETRY_MS = 1500;

export class Outbox {
  #overflow = new Map(); // what did not fit in storage
  #count = 0;
  #retry;

  constructor({ onSaved, onState }) {
    this.onSaved = onSaved;
    this.onState = onState;
    addEventListener("beforeunload", (event) => this.#overflow.size && event.preventDefault());
  }

  add(photo, change) {
    const id = `${Date.now()}-${String(this.#count++).padStart(6, "0")}-${crypto.randomUUID()}`;
    const text = JSON.stringify({ photo, change: { id, ...change } });
    try {
      localStorage.setItem(PREFIX + id, text);
    } catch {
      this.#overflow.set(PREFIX + id, text);
    }
    this.onState("saving");
    return this.send();
  }

  #waiting() {
    return [...Object.keys(localStorage), ...this.#overflow.keys()]
      .filter((key) => key.startsWith(PREFIX))
      .sort()
      .map((key) => JSON.parse(this.#overflow.get(key) ?? localStorage.getItem(key)))
      .filter(Boolean);
  }

  send() {
    return navigator.locks.request(PREFIX, async () => {
      const failures = new Map();
      for (const { photo, change } of this.#waiting()) {
        if (failures.has(photo)) continue;
        try {
          const record = await (await call(photo, "change", change)).json();
          localStorage.removeItem(PREFIX + change.id);
          this.#overflow.delete(PREFIX + change.id);
          this.onSaved(photo, record);
        } catch (error) {
          failures.set(photo, error.message);
        }
      }
      clearTimeout(this.#retry);
      if (failures.size) {
        this.#retry = setTimeout(() => this.send(), RETRY_MS);
        this.onState("failed", [...failures.values()][0]);
      } else {
        this.onState(this.#waiting().length ? "saving" : "saved");
      }
    });
  }

  // Gives `use` the saved label and the changes still to be sent, with no save in between.
  read(photo, use) {
    return navigator.locks.request(PREFIX, async () => {
      const label = await (await call(photo, "label")).json();
      const unsent = this.#waiting().filter((each) => each.photo === photo);
      return use(label, unsent.map((each) => each.change));
    });
  }
}
