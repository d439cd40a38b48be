// The stage's guidelines, shown before a newcomer's first task and again whenever they change.

import { call, config } from "./api.js";

const $ = (id) => document.getElementById(id);
const READ = `sumbench:${config.owner}:guidelines:${config.url}`;

export const guidelines = {
  version: Number($("guidelines").dataset.version), // of the text on this page

  async fetchFor(task) {
    if (!(task?.guidelines_version > this.version)) return;
    const { html, version } = await call("GET", "guidelines/");
    $("guidelines-text").innerHTML = html;
    this.version = version;
  },

  showIfUnread() {
    const read = Math.max(localStorage.getItem(READ), $("guidelines").dataset.read);
    if (read < this.version) this.show({ haveChanged: read > 0 });
  },

  show({ haveChanged = false } = {}) {
    localStorage.setItem(READ, this.version);
    $("guidelines-changed").hidden = !haveChanged;
    $("guidelines").showModal();
    $("guidelines").scrollTop = 0;
  },
};
