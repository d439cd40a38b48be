import { Sentences } from "../work/sentences.js";
import { countWords } from "../work/text.js";

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v)]));

/** One piece of a summary. Its value is its text, or null for "nothing to say". */
class Box {
  constructor(element, limit) {
    Object.assign(this, element.dataset, { element, limit });
    this.text = element.querySelector("textarea");
    this.nothing = element.querySelector("[type=checkbox]");
  }

  get value() {
    return this.nothing.checked && !this.words ? null : this.text.value;
  }

  set value(value) {
    this.text.value = value ?? "";
    this.nothing.checked = value === null;
  }

  get words() {
    return countWords(this.text.value);
  }

  get fault() {
    if (this.words > this.limit) return `Shorten this piece to ${this.limit} words.`;
    return this.words || this.nothing.checked ? "" : "Write this piece, or tick that there is nothing to say.";
  }

  refresh() {
    // Ticking must never throw written text away.
    this.nothing.disabled = this.words > 0;
    this.nothing.checked &&= !this.words;
    const left = this.limit - this.words;
    const counter = this.element.querySelector("[data-left]");
    counter.textContent = `${Math.abs(left)} word${Math.abs(left) === 1 ? "" : "s"} ${left < 0 ? "too many" : "left"}`;
    counter.classList.toggle("is-over", left < 0);
  }
}

export function mount(root, desk, payload) {
  const steps = [...root.querySelectorAll("[data-step]")];
  const tabs = [...root.querySelectorAll("[data-go]")];
  const boxes = [...root.querySelectorAll("[data-box]")].map((element) => new Box(element, payload.max_words));
  const boxesOf = (index) => boxes.filter((box) => steps[index].contains(box.element));
  const last = steps.length - 1;
  let at = 0;
  const sentences = new Sentences(root, desk, () => steps[at]);

  function refresh() {
    boxes.forEach((box) => box.refresh());
    tabs.slice(0, last).forEach((tab, index) => tab.classList.toggle("is-done", !boxesOf(index).some((box) => box.fault)));
    for (const output of root.querySelectorAll("[data-joined]")) {
      const pieces = boxes.filter((box) => box.part === output.dataset.joined && box.words);
      output.textContent = pieces.map((box) => box.value.trim()).join(" ") || "Nothing.";
    }
  }

  function write(options) {
    (boxesOf(at).find((box) => box.fault) ?? boxesOf(at)[0])?.text.focus(options);
  }

  function go(index) {
    if (!steps[index]) return;
    at = index;
    steps.forEach((step, i) => (step.hidden = i !== at));
    tabs.forEach((tab, i) => (tab.ariaCurrent = i === at ? "step" : null));
    desk.nameAction(at === last ? "Submit" : "Next step", "Ctrl+Enter");
    desk.complain("");
    sentences.select(sentences.rows[0]);
    sentences.group("");
    // Starting in the text keeps a writer's first letters from acting as shortcuts.
    if (at === last) steps[at].querySelector("h2").focus();
    else write();
    scrollTo(0, 0);
  }

  const stepOf = (box) => (box ? steps.findIndex((step) => step.contains(box.element)) : last);
  tabs.forEach((tab, index) => (tab.onclick = () => go(index)));
  // After a tick by mouse, the next letters are meant for the text and not as shortcuts.
  for (const marks of root.querySelectorAll(".marks")) {
    marks.onclick = ({ detail }) => void (detail && write({ preventScroll: true }));
  }
  root.oninput = () => {
    refresh();
    desk.changed();
  };

  return {
    read: () => ({
      texts: Object.fromEntries(boxes.map((box) => [box.box, box.value])),
      marks: mapValues(sentences.read(), (choice) => choice === "use"),
    }),
    write({ texts = {}, marks = {} }) {
      for (const box of boxes) box.value = texts[box.box];
      sentences.write(mapValues(marks, (isUsed) => (isUsed ? "use" : "drop")));
      refresh();
    },
    begin: () => go(stepOf(boxes.find((box) => box.fault))),
    press(key) {
      const action = { w: write, ArrowLeft: () => go(at - 1), ArrowRight: () => go(at + 1) }[key];
      action?.();
      return Boolean(action) || sentences.press(key);
    },
    finish() {
      const faulty = (at === last ? boxes : boxesOf(at)).find((box) => box.fault);
      if (!faulty && at === last) return true;
      go(faulty ? stepOf(faulty) : at + 1);
      desk.complain(faulty?.fault);
      return false;
    },
  };
}
