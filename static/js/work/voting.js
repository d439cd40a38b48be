// A screen on which each row gets one of a few labels.

import { Sentences } from "./sentences.js";

export function mount(root, desk) {
  const sentences = new Sentences(root, desk);
  const unlabelled = () => sentences.rows.filter((row) => !Sentences.choice(row));
  root.oninput = desk.changed;
  desk.nameAction("Submit", "Enter");
  return {
    read: () => ({ labels: sentences.read() }),
    write: (answer) => sentences.write(answer.labels ?? {}),
    begin() {
      const first = unlabelled()[0] ?? sentences.rows[0];
      sentences.focus(first);
      if (first === sentences.rows[0]) scrollTo(0, 0); // what stands above the rows is read first
    },
    press: (key) => sentences.press(key),
    finish() {
      const { length, 0: first } = unlabelled();
      if (!length) return true;
      desk.complain(length === 1 ? "One row still needs a label." : `${length} rows still need a label.`);
      sentences.focus(first);
      return false;
    },
  };
}
