// The annotator's page: shows one task after another, whatever their type.
//
// A task type's script exports mount(root, desk, payload), which returns:
//   read() and write(answer), between the screen and an answer;
//   begin(), which puts the focus where the work goes on;
//   press(key), true if the shortcut was one of its own;
//   finish(), true if the answer is ready to submit.

import { isTyping, shortcut } from "../keys.js";
import { call, config, randomId } from "./api.js";
import { Draft } from "./drafts.js";
import { element } from "./text.js";

const { mount } = await import(`../tasks/${config.type}.js`);
const $ = (id) => document.getElementById(id);
const RETRY_MS = 2000;
const IDLE_POLL_MS = 10_000;
const NOTES = {
  counted: "You have submitted this task. Submitting again revises your answer.",
  late: "Your answer is kept but does not count: the task had no place left for it, or was closed.",
  skipped: "You skipped this task. You can still submit it.",
  removed: "The project's lead has given this task to someone else. Your answer is kept but does not count.",
  replaced: "This task has been replaced, so work on it is kept but no longer counts.",
  stale: "Earlier work that this task rests on has changed. You can finish it, and the project's lead decides whether it is used.",
  open: "This task is no longer held for you. Submit it anyway: it counts if a place is free, and is kept if not.",
};

let task, screen, draft, heldId, idlePoll;
let [done, left, isBusy] = [0, 0, false];

function say(id, text) {
  $(id).textContent = text ?? "";
  $(id).hidden = !text;
}

const desk = {
  complain: (text) => say("problem", text),
  changed() {
    say("problem");
    draft.update(screen.read());
    $("discard").hidden = task.state === "open";
  },
  submit,
  feedback: (answer) => call("POST", `tasks/${task.id}/feedback/`, { answer }).catch(() => null),
  nameAction(label, key) {
    $("submit-label").textContent = label;
    $("submit-key").textContent = key;
  },
  async showSource(reference) {
    const source = await call("GET", `tasks/${task.id}/sources/${reference}/`).catch(fail);
    if (!source) return;
    $("source-title").textContent = source.entity;
    $("source-text").replaceChildren(source.before, element("mark", source.sentence), source.after);
    $("source").showModal();
  },
};

function fail(failure) {
  say("problem", failure.message);
}

function explainTask() {
  const isHeld = task?.id === heldId && task?.state === "open";
  say("context", task && (NOTES[task.standing] ?? (!isHeld && NOTES[task.state])) || "");
  $("discard").hidden = !task?.has_draft || task.state === "open";
  $("resume").hidden = !task || isHeld;
  $("skip").hidden = task?.state !== "open" && task?.state !== "late";
}

function reportDraft(status, receipt) {
  $("saved").textContent = status;
  if (receipt && !receipt.will_count && task.state === "open") {
    heldId = null;
    explainTask();
  }
}

function mirror() {
  screen.write(task.answer);
  explainTask();
}

function clash(receipt) {
  $("saved").textContent = "Saved on this device only";
  $("take-theirs").onclick = () => draft.takeTheirs(receipt);
  $("keep-mine").onclick = () => draft.keepMine(receipt, screen.read());
  if (!$("clash").open) $("clash").showModal();
}

function show(next, { navigate = "pushState" } = {}) {
  draft?.close();
  clearTimeout(idlePoll);
  [task, screen, draft] = [next, null, null];
  const url = task ? `${config.url}${task.id}/` : config.url;
  if (navigate && url !== location.pathname) history[navigate](null, "", url);
  $("task").innerHTML = task?.html ?? "";
  $("task").hidden = $("flag").hidden = $("submit").hidden = !task;
  $("task").inert = false;
  $("idle").hidden = Boolean(task);
  $("saved").textContent = "";
  say("problem");
  draft = task && new Draft(task, { report: reportDraft, mirror, clash });
  explainTask();
  scrollTo(0, 0);
  if (!task) return;
  screen = mount($("task"), desk, task.payload);
  screen.write(task.answer ?? {});
  screen.begin();
}

function record(reply) {
  // Counting what is left is slow, so between claims the page counts down by itself.
  left = reply.task ? Math.max(reply.left ?? left - (reply.done - done), 0) : 0;
  [done, heldId] = [reply.done, reply.task?.id];
  const amount = left >= config.limit ? `${left}+` : left;
  $("count").textContent = `${done} done` + (left ? `, about ${amount} left` : "");
  Object.assign($("progress"), { max: done + left || 1, value: done });
}

function advance(reply, options) {
  record(reply);
  show(reply.task, options);
  if (!reply.idle) return;
  $("idle-title").textContent = reply.idle.title;
  $("idle-message").textContent = reply.idle.message;
  $("idle-skipped").hidden = reply.idle.reason !== "skipped";
  if (!options?.isPoll) $("idle-title").focus();
  if (reply.idle.may_change) pollSoon();
}

function pollSoon() {
  idlePoll = setTimeout(async () => {
    // A tab that nobody is looking at must not hold a task.
    if (document.hidden) return pollSoon();
    await act(() => claim({ navigate: "replaceState", isPoll: true }));
  }, IDLE_POLL_MS);
}

/** Run one action at a time, and keep trying while the server is out of reach. */
async function act(action) {
  if (isBusy) return;
  isBusy = true;
  for (;;) {
    try {
      await action();
      break;
    } catch (failure) {
      fail(failure);
      if (!failure.isPassing) break;
      say("problem", `${failure.message} Your work is safe on this device. Trying again…`);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
  isBusy = $("task").inert = false;
}

async function claim(options) {
  await draft?.flush();
  advance(await call("POST", "claim/"), options);
}

function submit() {
  if (!screen || isBusy || !screen.finish()) return;
  const body = { answer: screen.read(), request_id: randomId() };
  act(async () => {
    $("task").inert = true; // an edit made now would not be in the answer
    await draft.pause();
    const reply = await call("POST", `tasks/${task.id}/submit/`, body);
    draft.submitted(body.answer, reply);
    advance(reply);
    $("saved").textContent = "Submitted";
    if (reply.outcome === "late") say("context", `The last task: ${NOTES.late}`);
  });
}

async function skip() {
  await draft.flush();
  const reply = await call("POST", `tasks/${task.id}/skip/`);
  left -= 1;
  advance(reply);
  $("saved").textContent = "Skipped";
}

async function goBack() {
  await draft?.flush();
  const reply = await call("GET", task ? `tasks/${task.id}/previous/` : "previous/");
  if (reply.task) show(reply.task);
  else $("saved").textContent = "There is no earlier task";
}

async function openAddress() {
  const id = Number(location.pathname.slice(config.url.length, -1));
  await draft?.flush();
  // Only reading old work must not take a new task from the others.
  const found = id && (await call("GET", `tasks/${id}/`));
  if (!found || found.is_held) return claim({ navigate: "replaceState" });
  if (!left) $("count").textContent = `${(done = found.done)} done`;
  show(found.task, { navigate: null });
}

$("submit").onclick = submit;
$("skip").onclick = ({ detail }) => {
  if (detail > 1) return; // a double-click would skip the next task too
  if (!task.has_draft || confirm("Skip this task? Your draft is kept under Your work.")) act(skip);
};
$("discard").onclick = () => confirm("Go back to what you submitted?") && act(() => draft.discard());
$("back").onclick = () => act(goBack);
$("resume").onclick = () => act(claim);
$("flag").onclick = () => $("flagging").showModal();
$("show-guidelines").onclick = () => $("guidelines").showModal();
$("task").onsubmit = (event) => event.preventDefault();
$("flagging").onsubmit = ({ submitter }) => {
  if (!submitter.value) return;
  act(async () => {
    await call("POST", `tasks/${task.id}/flag/`, { note: $("flag-note").value });
    $("flag-note").value = "";
    if (submitter.value === "skip") await skip();
    $("saved").textContent = "Flag sent";
  });
};
for (const dialog of document.querySelectorAll("dialog")) {
  // Chromium gives a text box back its focus but not its caret, and typing then goes nowhere.
  dialog.onclose = () => {
    const box = document.activeElement;
    if (!isTyping(box)) return;
    box.blur();
    box.focus();
  };
}
addEventListener("popstate", () => act(openAddress));
document.addEventListener("visibilitychange", () => document.hidden && draft?.flush());
document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  const key = shortcut(event);
  const isPlainEnter = key === "Enter" && !event.target.matches("a, button, summary");
  if (isPlainEnter || (event.key === "Enter" && (event.ctrlKey || event.metaKey))) {
    event.preventDefault();
    if (!event.repeat) submit();
  } else if (event.key === "Escape" && isTyping(event.target)) {
    event.target.blur();
  } else if (key && !$("task").inert && screen?.press(key)) {
    event.preventDefault();
  }
});

await act(openAddress);
const seen = `sumbench:${config.owner}:guidelines:${config.url}`;
if (task && !done && !localStorage.getItem(seen)) {
  localStorage.setItem(seen, "1");
  $("guidelines").showModal();
}
