// Unfinished work goes to this browser at once, to its other tabs, and to the server after a pause.

import { call, config, randomId } from "./api.js";

const PAUSE_MS = 500;
const RETRY_MS = 3000;
// This browser's tabs mirror each other, so to the server they are one editor.
const editor = (localStorage["sumbench:editor"] ??= randomId());

export class Draft {
  #timer;
  #sending = Promise.resolve();
  #isClosed = false;

  /**
   * `report(status, receipt)` follows the saving. `mirror()` shows `task.answer` after it changed
   * elsewhere. `clash()` asks which to keep, when another browser has saved something else.
   */
  constructor(task, { report, mirror, clash }) {
    Object.assign(this, { task, report, mirror, clash, name: `sumbench:${config.owner}:${task.lasting_id}` });
    this.tabs = new BroadcastChannel(this.name);
    this.tabs.onmessage = ({ data }) => this.#adopt(data);
    if (this.#unsent) {
      Object.assign(task, JSON.parse(this.#unsent), { has_draft: true });
      this.#sendAfter(0);
    }
  }

  get #unsent() {
    return localStorage.getItem(this.name);
  }

  update(answer) {
    localStorage.setItem(this.name, JSON.stringify({ answer, version: this.task.version }));
    this.task.has_draft = true;
    this.tabs.postMessage({ answer, has_draft: true });
    this.report("Saving…");
    this.#sendAfter(PAUSE_MS);
  }

  /** Stop sending, so that no draft arrives after the submit that it led to. */
  async pause() {
    await this.#sending;
    clearTimeout(this.#timer);
  }

  submitted({ answer, pasted }, { outcome, version }) {
    localStorage.removeItem(this.name);
    this.tabs.postMessage({ answer, pasted, version, state: outcome, has_draft: false });
  }

  /** Go back to what was last submitted. */
  async discard() {
    await this.pause();
    this.takeTheirs(await this.#put({ answer: null, version: this.task.version }), false);
  }

  takeTheirs({ answer, version }, hasDraft = true) {
    localStorage.removeItem(this.name);
    const state = { answer: answer ?? {}, version, has_draft: hasDraft };
    this.tabs.postMessage(state);
    this.#adopt(state);
  }

  keepMine({ version }, answer) {
    this.task.version = version;
    this.update(answer);
  }

  /** Sends that are queued never overtake each other. */
  flush() {
    return (this.#sending = this.#sending.then(() => this.#send()));
  }

  close() {
    this.#isClosed = true;
    this.report = this.clash = () => {};
    this.tabs.close();
    this.flush();
  }

  #adopt(state) {
    Object.assign(this.task, state);
    if ("answer" in state) this.mirror();
  }

  #put(body) {
    return call("PUT", `tasks/${this.task.lasting_id}/draft/`, { ...body, editor }, { keepalive: document.hidden });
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
      const receipt = await this.#put(JSON.parse(text));
      if (!receipt.is_saved) return this.clash(receipt);
      this.task.version = receipt.version;
      if (!this.#isClosed) this.tabs.postMessage({ version: receipt.version });
      if (this.#unsent === text) localStorage.removeItem(this.name);
      this.report(this.#unsent ? "Saving…" : "Draft saved", receipt);
    } catch (failure) {
      this.report(`Saved on this device only. ${failure.message}`);
      if (failure.isPassing && !this.#isClosed) this.#sendAfter(RETRY_MS);
    }
  }
}
