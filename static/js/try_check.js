// A lead tries a check on the annotator's screen. Nothing is stored.

import { shortcut } from "./keys.js";
import { call, config } from "./work/api.js";
import { showMarks } from "./work/practice.js";

const { mount } = await import(`./tasks/${config.type}.js`);
const $ = (id) => document.getElementById(id);

function complain(text = "") {
  $("problem").textContent = text;
  $("problem").hidden = !text;
}

async function submit() {
  if (!screen.finish()) return;
  try {
    showMarks(await call("POST", "try/", { answer: screen.read() }));
    $("marks").hidden = false;
    $("marks-title").focus();
  } catch (failure) {
    complain(failure.message);
  }
}

const desk = {
  complain,
  submit,
  changed: () => complain(),
  feedback: (answer) => call("POST", "feedback/", { answer }).catch(() => null),
  nameAction: (label) => ($("submit").textContent = label),
  showSource: () => complain("Here an annotator sees the whole review."),
};
const screen = mount($("task"), desk, JSON.parse($("payload").textContent));
screen.write({});
screen.begin();

$("submit").onclick = submit;
$("task").onsubmit = (event) => event.preventDefault();
document.addEventListener("keydown", (event) => {
  const key = shortcut(event);
  if (key === "Enter" && !event.target.matches("a, button, summary")) submit();
  else if (key && screen.press(key)) event.preventDefault();
});
