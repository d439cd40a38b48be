// Active time: the tab is visible, and the last input was at most a minute ago.

import { config } from "./api.js";

const IDLE_MS = 60_000;
const INPUTS = ["keydown", "input", "pointerdown", "pointermove", "wheel"];
// Shared by this person's tabs, so that two windows side by side count each moment once.
const COUNTED_UNTIL = `sumbench:${config.owner}:clock`;

const nameOf = (id) => `sumbench:${config.owner}:seconds:${id}`;
const stored = (name) => Number(localStorage.getItem(name));
let [taskId, activeFrom, activeUntil] = [null, 0, 0];

function tick() {
  const end = Math.min(Date.now(), activeUntil);
  const counted = stored(COUNTED_UNTIL);
  // A mark that lies in the future was made before the computer's clock was put back.
  const start = counted > Date.now() ? activeFrom : Math.max(activeFrom, counted);
  if (!taskId || end <= start) return;
  activeFrom = end;
  localStorage.setItem(COUNTED_UNTIL, end);
  localStorage.setItem(nameOf(taskId), stored(nameOf(taskId)) + (end - start) / 1000);
}

function wake() {
  if (document.hidden) return;
  if (Date.now() > activeUntil) {
    tick();
    activeFrom = Date.now();
  }
  activeUntil = Date.now() + IDLE_MS;
}

function rest() {
  tick();
  activeUntil = 0;
}

export const clock = {
  /** Count for this task from now on, or for none. */
  turnTo(id) {
    rest();
    taskId = id;
    wake();
  },
  seconds(id) {
    tick();
    return Math.round(stored(nameOf(id)) * 10) / 10;
  },
  /** Take over the time that came with a draft from another device. */
  raise(id, seconds) {
    if (seconds > stored(nameOf(id))) localStorage.setItem(nameOf(id), seconds);
  },
  forget(id) {
    if (id === taskId) this.turnTo(null);
    localStorage.removeItem(nameOf(id));
  },
};

for (const input of INPUTS) addEventListener(input, wake, { capture: true, passive: true });
document.addEventListener("visibilitychange", () => (document.hidden ? rest() : wake()));
addEventListener("pagehide", rest);
setInterval(tick, 1000);
