// Moving sentences between aspects by keyboard.

const form = document.getElementById("moves");
const tickAll = document.getElementById("tick-all");
const boxes = () => [...form.querySelectorAll("[name=sentences]")];
const position = () => boxes().indexOf(document.activeElement);
let positionBeforeMove = -1;

function focusAt(index) {
  const all = boxes();
  const box = all[Math.max(0, Math.min(index, all.length - 1))];
  box?.focus({ preventScroll: true });
  box?.scrollIntoView({ block: "nearest" });
}

function moveTo(button) {
  if (!button || form.matches(".htmx-request")) return;
  if (!boxes().some((box) => box.checked) && position() >= 0) document.activeElement.checked = true;
  button.click();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) return;
  if (event.key === "j") focusAt(position() + 1);
  else if (event.key === "k") focusAt(position() - 1);
  else if (/^[1-9]$/.test(event.key) && !event.repeat) moveTo(form.querySelectorAll("[name=to]")[event.key - 1]);
}

if (tickAll) {
  document.addEventListener("keydown", onKey);
  tickAll.addEventListener("change", () => boxes().forEach((box) => (box.checked = tickAll.checked)));
  form.addEventListener("htmx:beforeSwap", () => (positionBeforeMove = position()));
  form.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (!detail.successful) {
      document.getElementById("outcome").textContent = "The move was not saved. Try again.";
      return;
    }
    tickAll.checked = false;
    // A moved sentence may have left the list. The next one then takes its place.
    if (positionBeforeMove >= 0 && position() < 0) focusAt(positionBeforeMove);
  });
}
