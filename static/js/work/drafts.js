// Unfinished work goes to this browser at once, to other tabs, and to the server after a pause.

import { call, config } from "./api.js";

const PAUSE_MS = 500;
const RETRY_MS = 3000;

export class Draft {
  #timer;
  #sending = Promise.resolve();
  #isClosed = false;

  /** `report(status, receipt)` follows the saving; `mirror(answer)` shows another tab's edit. */
  constructor(task, { report, mirror }) {
    Object.assign(this, { task, report, name: `sumbench:${config.owner}:${task.id}` });
    this.tabs = new BroadcastChannel(this.name);
    this.tabs.onmessage = ({ data }) => {
      Object.assign(task, data);
      mirror(data.answer);
    };
    if (this.#unsent) {
      task.answer = JSON.parse(this.#unsent);
      this.#sendAfter(0);
    }
  }

  get #unsent() {
    return localStorage.getItem(this.name);
  }

  update(answer) {
    localStorage.setItem(this.name, JSON.stringify(answer));
    this.tabs.postMessage({ answer });
    this.report("Saving…");
    this.#sendAfter(PAUSE_MS);
  }

  /** Stop sending, so that no draft arrives after the submit that it led to. */
  async pause() {
    await this.#sending;
    clearTimeout(this.#timer);
  }

  submitted(answer, state) {
    localStorage.removeItem(this.name);
    this.tabs.postMessage({ answer, state });
  }

  /** Sends that are queued never overtake each other. */
  flush() {
    return (this.#sending = this.#sending.then(() => this.#send()));
  }

  close() {
    this.#isClosed = true;
    this.report = () => {};
    this.tabs.close();
    this.flush();
  }

  #sendAfter(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  async #send() {
    clearTimeout(this.#timer);
    const text = this.#unsent;
    if (!text) return;
    try {
      const body = { answer: JSON.parse(text), revision: this.task.revision };
      const path = `tasks/${this.task.id}/draft/`;
      const receipt = await call("PUT", path, body, { keepalive: document.hidden });
      this.task.revision = receipt.revision;
      // It was submitted elsewhere meanwhile, so these edits are a draft of the next revision.
      if (!receipt.is_saved) return this.#sendAfter(0);
      if (this.#unsent === text) localStorage.removeItem(this.name);
      this.report(this.#unsent ? "Saving…" : "Draft saved", receipt);
    } catch (failure) {
      this.report(`Saved on this device only. ${failure.message}`);
      if (failure.isPassing && !this.#isClosed) this.#sendAfter(RETRY_MS);
    }
  }
}
