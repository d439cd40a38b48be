// A task's own screen in a lead's trial, on a desk that stores nothing.

import { shortcut } from "./keys.js";

const $ = (id) => document.getElementById(id);
const { mount } = await import(`./tasks/${$("task").dataset.type}.js`);

function complain(text) {
  Object.assign($("problem"), { textContent: text ?? "", hidden: !text });
}

const desk = {
  complain,
  changed: () => complain(),
  submit: () => $("onward").requestSubmit(),
  feedback: async () => null,
  nameAction: (label) => ($("submit").textContent = label),
  showSource: () => complain("For a worker, this opens the whole text."),
};
const screen = mount($("task"), desk, JSON.parse($("payload").textContent));
screen.write({});
screen.begin();

$("task").onsubmit = (event) => event.preventDefault();
$("onward").onsubmit = () => Boolean(screen.finish());
document.addEventListener("keydown", (event) => {
  const key = shortcut(event);
  if (key && screen.press(key)) event.preventDefault();
});
