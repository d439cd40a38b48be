// The practice round: where a task stands in it, and the feedback on an answer.

import { element } from "./text.js";

const $ = (id) => document.getElementById(id);

export function showPractice(task) {
  $("practice").hidden = !task?.practice;
  $("marks").hidden = !task?.marks;
  if (task?.practice) $("practice-place").textContent = `${task.practice.number} of ${task.practice.of}`;
  if (task?.marks) showMarks(task);
}

export function showMarks({ marks, explanation, round }) {
  const right = marks.filter((mark) => mark.is_right).length;
  $("marks-title").textContent = right === marks.length ? "All right" : `${right} of ${marks.length} right`;
  const mistakesFirst = marks.toSorted((a, b) => a.is_right - b.is_right);
  $("marks-list").replaceChildren(...mistakesFirst.map(markRow));
  $("marks-explanation").textContent = explanation;
  $("marks-explanation").hidden = !explanation;
  $("round").hidden = !round;
  if (round) showRound(round);
}

function markRow({ text, given, expected, is_right: isRight }) {
  const row = element("li", "", isRight ? "is-right" : "is-wrong");
  const answers = `Yours: ${given}` + (given === expected ? "" : `\n${isRight ? "Also right" : "Expected"}: ${expected}`);
  row.append(element("strong", isRight ? "Right" : "Wrong"), element("p", text), element("p", answers, "hint prose"));
  return row;
}

function showRound({ right, asked, percent, pass_percent: passPercent, outcome }) {
  const hasPassed = outcome === "passed";
  $("round").className = `notice ${hasPassed ? "success" : "warning"}`;
  $("round").replaceChildren(
    element("strong", hasPassed ? "You passed the practice round." : "You did not pass the practice round."),
    ` ${right} of your ${asked} answers were right (${percent}%). The pass mark is ${passPercent}%.`,
  );
}

/** A marked answer stays as it is, and can still be read and scrolled. */
export function freeze(root) {
  for (const box of root.querySelectorAll("textarea")) box.readOnly = true;
  for (const input of root.querySelectorAll("input")) input.disabled = true;
  $("marks-title").focus({ preventScroll: true });
  scrollTo(0, 0); // on a phone the feedback stands above the task, which has just scrolled to its box
}
