// How much of the text in a screen's boxes was pasted or dropped into them.
//
// Each character has a weight: 1 if it came from outside, 0 if it was typed or the task began with
// it. The weight moves with the character. Only weights leave this module, and never text.

const FROM_OUTSIDE = /^insertFrom(Paste|Drop|Yank)/;
const REMEMBERED_EDITS = 200;

const evenly = (text, weight) => Array(text.length).fill(weight);

export class Pasting {
  #now = new Map(); // each box's {text, weights}
  #first = []; // what the boxes held when they were filled
  #earlier = []; // recent states of any box, for undo and for pasting what was cut
  #selectionStart = 0;

  constructor(root) {
    this.root = root;
    root.addEventListener("beforeinput", ({ target }) => (this.#selectionStart = target.selectionStart), true);
    root.addEventListener("input", (event) => this.#now.has(event.target) && this.#follow(event), true);
  }

  /** Start from what the boxes hold: with the `runs` of a draft, or else all of one weight. */
  begin(runs, weight) {
    const boxes = [...this.root.querySelectorAll("textarea")];
    if (!this.#now.has(boxes[0])) [this.#first, this.#earlier] = [[], []];
    this.#now = new Map();
    for (const box of boxes) {
      const saved = (runs?.[box.id] ?? []).flatMap(([length, each]) => Array(length).fill(each));
      const weights = saved.length === box.value.length ? saved : evenly(box.value, weight);
      this.#now.set(box, { text: box.value, weights });
    }
    if (this.#first.length) this.#now.forEach((state) => this.#remember(state));
    else this.#first = [...this.#now.values()];
  }

  /** Return each box's weights as [length, weight] runs, to be kept with a draft. */
  get runs() {
    return Object.fromEntries([...this.#now].map(([box, { weights }]) => [box.id, runsOf(weights)]));
  }

  /** Return the pasted share of the characters that are not spaces, or null if there are none. */
  get share() {
    const inUse = [...this.#now].filter(([box]) => !box.disabled);
    const all = inUse.flatMap(([, { text, weights }]) => weights.filter((_, at) => /\S/.test(text[at])));
    return all.length ? Math.round((1000 * all.reduce((sum, each) => sum + each)) / all.length) / 1000 : null;
  }

  #follow({ target: box, inputType = "" }) {
    const [old, text] = [this.#now.get(box), box.value];
    const isPaste = FROM_OUTSIDE.test(inputType);
    const isUndo = inputType.startsWith("history");
    const head = inputType.startsWith("insertFromPaste") ? this.#selectionStart : Infinity;
    const [start, tail] = unchangedEnds(old.text, text, head, text.length - box.selectionEnd);
    const added = text.slice(start, text.length - tail);
    const middle = ((isPaste || isUndo) && this.#weightsOf(added)) || evenly(added, Number(isPaste));
    const restored = isUndo && this.#earlier.findLast((state) => state.text === text)?.weights;
    const weights = restored || old.weights.slice(0, start).concat(middle, old.weights.slice(old.text.length - tail));
    this.#remember(old);
    this.#now.set(box, { text, weights });
  }

  #remember(state) {
    this.#earlier = [...this.#earlier.slice(1 - REMEMBERED_EDITS), state];
  }

  /** Text that is or was in one of the boxes is only being moved, and keeps the weights it had. */
  #weightsOf(added) {
    const core = added.trim();
    const known = [...this.#first, ...this.#earlier, ...this.#now.values()];
    const home = known.findLast(({ text }) => text.includes(core));
    if (!home) return null;
    const [from, to] = [home.text.indexOf(core), added.indexOf(core)];
    return evenly(added, 0).map((_, at) => (at >= to && at < to + core.length ? home.weights[from + at - to] : 0));
  }
}

/** Return how many characters an edit left alone at the start and at the end, up to these limits. */
function unchangedEnds(old, text, mostAtStart, mostAtEnd) {
  const shorter = Math.min(old.length, text.length);
  let [start, tail] = [0, 0];
  while (tail < Math.min(shorter, mostAtEnd) && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (start < Math.min(shorter - tail, mostAtStart) && old[start] === text[start]) start++;
  // An autocorrection changes a word that lies before the caret.
  if (mostAtStart === Infinity) while (tail < shorter - start && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return [start, tail];
}

function runsOf(weights) {
  const runs = [];
  for (const weight of weights) {
    if (runs.at(-1)?.[1] === weight) runs.at(-1)[0]++;
    else runs.push([1, weight]);
  }
  return runs;
}
