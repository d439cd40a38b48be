// Shows the source sentences behind the summary's sentence that is pointed at or has the focus.
// The last one stays lit, so that the pointer can move over to the sources and scroll them.

import { shortcut } from "./keys.js";

// A pointer on its way to the sources crosses other sentences, and must not choose them.
const DWELL_MS = 120;

let sentences, box, sources, invitation, current;
let dwelling = null;

function quote(source) {
  const item = document.createElement("li");
  const origin = document.createElement("span");
  origin.className = "hint";
  origin.textContent = source.closest("[data-origin]").dataset.origin;
  item.dir = "auto";
  item.append(origin, source.textContent);
  return item;
}

function note(sentence, found) {
  const verdict = sentence.matches(".unsupported") ? "▲ Unsupported. " : "";
  if (!found.length) return `${verdict}No source sentence shares a content word with it.`;
  return `${verdict}The source sentences most like it:`;
}

function clear() {
  for (const lit of document.querySelectorAll(".is-lit, .is-current")) {
    lit.classList.remove("is-lit", "is-current");
  }
  box.classList.remove("is-open");
  box.querySelector("ol").replaceChildren();
  document.getElementById("behind-note").textContent = invitation;
  current = null;
}

function show(sentence) {
  clearTimeout(dwelling);
  if (sentence === current) return;
  clear();
  current = sentence;
  const ids = sentence.dataset.behind.split(" ").filter(Boolean);
  const found = ids.map((id) => document.getElementById(id));
  sentence.classList.add("is-current");
  for (const source of found) source.classList.add("is-lit");
  box.classList.add("is-open");
  box.querySelector("ol").replaceChildren(...found.map(quote));
  document.getElementById("behind-note").textContent = note(sentence, found);
  // scrollIntoView would move the page too, and the sentence from under the pointer.
  if (found.length) sources.scrollTop = found[0].offsetTop - 60;
}

function step(by) {
  const from = current ? sentences.indexOf(current) + by : 0;
  sentences.at(from % sentences.length)?.focus();
}

/** Take up the summaries on the page. Call it again after replacing them. */
export function attach() {
  clearTimeout(dwelling);
  sentences = [...document.querySelectorAll("[data-behind]")];
  box = document.getElementById("behind");
  sources = document.getElementById("sources");
  invitation = document.getElementById("behind-note")?.textContent;
  current = null;
  for (const sentence of sentences) {
    sentence.addEventListener("focus", () => show(sentence));
    sentence.addEventListener("pointerleave", () => clearTimeout(dwelling));
    sentence.addEventListener("pointermove", () => {
      clearTimeout(dwelling);
      dwelling = setTimeout(show, DWELL_MS, sentence);
    });
  }
  document.getElementById("next-sentence")?.addEventListener("click", () => step(1));
  document.getElementById("behind-close")?.addEventListener("click", clear);
}

attach();

document.addEventListener("keydown", (event) => {
  const key = shortcut(event);
  if (key === "p") step(-1);
  if (key === "Escape" && current) clear();
  if (key === "/") {
    event.preventDefault();
    document.getElementById("find")?.focus();
  }
});
