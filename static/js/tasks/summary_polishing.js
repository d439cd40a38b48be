import { adviser } from "../work/advice.js";
import { countWords, element } from "../work/text.js";

const TAGS = { kept: "span", added: "ins", removed: "del" };

export function mount(root, desk, payload) {
  const box = root.querySelector("textarea");
  const advise = adviser(desk, box, ({ changes, concerns }) => {
    const isChanged = changes.some(([kind]) => kind !== "kept");
    const runs = isChanged ? changes.map(([kind, text]) => element(TAGS[kind], text)) : ["Nothing yet."];
    root.querySelector("[data-changes]").replaceChildren(...runs);
    const notices = concerns.map(({ message }) => element("li", message, "notice warning small"));
    root.querySelector("[data-concerns]").replaceChildren(...notices);
    root.querySelectorAll("[data-piece] .badge").forEach((badge, index) => {
      badge.hidden = !concerns.some(({ piece }) => piece === index);
    });
  });

  function refresh() {
    root.querySelector("[data-length]").textContent = `${countWords(box.value)} words, from ${countWords(payload.raw_summary)}`;
    advise();
  }

  root.oninput = () => {
    refresh();
    desk.changed();
  };
  desk.nameAction("Submit", "Ctrl+Enter");

  return {
    read: () => ({ text: box.value }),
    write(answer) {
      box.value = answer.text ?? payload.raw_summary;
      refresh();
    },
    begin: () => box.focus(),
    press: () => false,
    finish: () => box.value.trim() !== payload.raw_summary || confirm("You have changed nothing. Submit it as it is?"),
  };
}
