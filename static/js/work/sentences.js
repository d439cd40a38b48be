// Two lists of review sentences: moving through them, choosing, grouping by a word, and sources.

import { element } from "./text.js";

const WORD = /([\p{L}\p{N}]+)/u;
const stem = (word) => word.toLowerCase().replace(/(?<=...)s$/, "");

export class Sentences {
  /** `visible()` returns the part of the screen whose sentences are on show. */
  constructor(root, desk, visible = () => root) {
    Object.assign(this, { root, desk, visible, current: null, word: "" });
    this.order = new Map([...root.querySelectorAll(".sentences")].map((list) => [list, [...list.children]]));
    root.onclick = ({ target }) => {
      if (target.matches(".source")) {
        target.blur(); // or the dialog would hand the focus back, and Enter would reopen it
        desk.showSource(target.closest("li").dataset.source);
      } else if (target.matches("[data-ungroup]")) this.group("");
      else if (target.dataset.word) this.toggle(target.dataset.word);
      else if (target.closest("li[data-id]")) this.select(target.closest("li"));
    };
    root.onkeyup = ({ key, target }) => {
      if (key === "Tab") this.select(target.closest("li[data-id]") ?? this.current);
    };
    root.ondblclick = ({ target }) => {
      const word = target.closest(".text") && String(getSelection()).match(WORD)?.[0];
      if (word) this.toggle(word);
    };
  }

  get rows() {
    return [...this.visible().querySelectorAll("li[data-id]")];
  }

  static choice(row) {
    return row.querySelector(":checked")?.value;
  }

  /** Return the chosen value of each sentence that has one, by id. */
  read() {
    const chosen = this.root.querySelectorAll(".choices :checked");
    return Object.fromEntries([...chosen].map((input) => [input.name, input.value]));
  }

  write(values) {
    for (const input of this.root.querySelectorAll(".choices input")) {
      input.checked = values[input.name] === input.value;
    }
  }

  select(row) {
    this.current?.classList.remove("is-current");
    this.current = row;
    row?.classList.add("is-current");
  }

  focus(row) {
    if (!row) return;
    this.select(row);
    row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
  }

  move(by) {
    const rows = this.rows;
    const at = rows.indexOf(this.current);
    this.focus(rows[at < 0 ? 0 : at + by]);
  }

  choose(index) {
    const input = this.rows.includes(this.current) && this.current.querySelectorAll("input")[index];
    if (!input) return;
    input.checked = true;
    this.desk.changed();
    // Grouping reorders the list, so the next open sentence may lie further down or above.
    const rows = this.rows;
    const at = rows.indexOf(this.current);
    const open = [...rows.slice(at), ...rows.slice(0, at)].find((row) => !Sentences.choice(row));
    this.focus(open ?? rows[at + 1]);
  }

  toggle(word) {
    this.group(stem(word) === stem(this.word) ? "" : word);
  }

  /** Bring the sentences that hold a word to the top of both lists, and mark it in them. */
  group(word) {
    this.word = word;
    for (const [list, rows] of this.order) {
      const matching = rows.filter((row) => markWord(row, word));
      list.replaceChildren(...matching, ...rows.filter((row) => !matching.includes(row)));
      for (const row of rows) row.classList.toggle("ends-group", row === matching.at(-1));
      list.closest(".card").scrollTop = list.scrollTop = 0;
    }
    const undo = this.root.querySelector("[data-ungroup]");
    undo.textContent = `Grouped by “${word.toLowerCase()}”. Esc undoes it`;
    undo.hidden = !word;
    if (this.rows.includes(this.current)) this.focus(this.current);
  }

  /** Step through the current sentence's words, first those that the other list has too. */
  groupByNextWord() {
    if (!this.current?.dataset.words) return;
    const others = [...this.visible().querySelectorAll(".sentences")].filter((list) => !list.contains(this.current));
    const elsewhere = new Set(others.flatMap((list) => list.textContent.split(WORD).map(stem)));
    const words = [...new Map(this.current.dataset.words.split(" ").map((word) => [stem(word), word]))];
    words.sort(([a], [b]) => elsewhere.has(b) - elsewhere.has(a));
    this.group(words[words.findIndex(([key]) => key === stem(this.word)) + 1]?.[1] ?? "");
  }

  press(key) {
    if (/^[1-9]$/.test(key)) return this.choose(key - 1) ?? true;
    const action = {
      ArrowDown: () => this.move(1),
      ArrowUp: () => this.move(-1),
      g: () => this.groupByNextWord(),
      o: () => this.current?.dataset.source && this.desk.showSource(this.current.dataset.source),
    }[key];
    // Arrows scroll a list that has the focus itself.
    if (!action || (key.startsWith("Arrow") && document.activeElement.matches(".card"))) return false;
    action();
    return true;
  }
}

function markWord(row, word) {
  const text = row.querySelector(".text");
  const pieces = text.textContent.split(WORD).map((piece) => {
    if (!word || stem(piece) !== stem(word)) return piece;
    return element("mark", piece);
  });
  text.replaceChildren(...pieces);
  text.normalize();
  return text.childElementCount > 0;
}
