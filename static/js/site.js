// Behaviour that any page can ask for with an attribute, since pages hold no inline script.

import { rememberFocus } from "./focus.js";
import "./keys.js";

// On a phone the tabs are one row that slides, so bring the current one to its middle.
const tab = document.querySelector(".masthead > .tabs [aria-current]");
if (tab) tab.parentNode.scrollLeft = tab.offsetLeft - (tab.parentNode.clientWidth - tab.offsetWidth) / 2;

// An archived project refuses every change, so say that before anyone fills in a form.
// <form data-when-archived> is one that it takes.
for (const form of document.querySelectorAll("[data-archived] form[method=post]:not([data-when-archived])")) {
  for (const control of form.elements) control.disabled = true;
}

// <form data-confirm="Question?"> or the same on its button.
document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// <select data-autosubmit> sends its form when it changes.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-autosubmit]")) return;
  rememberFocus();
  target.form.requestSubmit();
});

// <button data-copy="input-id">
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // The clipboard is closed to pages on plain HTTP, where the selection is the next best thing.
  await navigator.clipboard?.writeText(field.value);
  button.textContent = navigator.clipboard ? "Copied" : "Now press Ctrl+C";
});

// <input data-enter="button-id"> sends its form by that button and not by the first.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.dataset.enter) return;
  event.preventDefault();
  document.getElementById(event.target.dataset.enter).click();
});
