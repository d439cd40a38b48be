// The annotator's page: shows one task after another, whatever their type.
//
// A task type's script exports mount(root, desk, payload), which returns:
//   read() and write(answer), between the screen and an answer;
//   begin(), which puts the focus where the work goes on;
//   press(key), true if the shortcut was one of its own;
//   finish(), true if the answer is ready to submit.
//
// A task's `id` is for the address bar. It can change form, so all else goes by its `lasting_id`.

import { isTyping, shortcut } from "../keys.js";
import { call, config, randomId } from "./api.js";
import { clock } from "./clock.js";
import { Draft } from "./drafts.js";
import { guidelines } from "./guidelines.js";
import { Pasting } from "./pasting.js";
import { freeze, showPractice } from "./practice.js";
import { element } from "./text.js";

const { mount } = await import(`../tasks/${config.type}.js`);
const $ = (id) => document.getElementById(id);
const RETRY_MS = 2000;
const IDLE_POLL_MS = 10_000;
const AWAITING_ANSWER = ["open", "sent_back"];
const NOTES = {
  counted: "You have submitted this task. Submitting again revises your answer.",
  late: "Your answer is kept but does not count: the task had no place left for it or was closed, or your work had been stopped.",
  lateButHeld: "Your earlier answer did not count, and the task is now held for you. Submit it again to make it count.",
  skipped: "You skipped this task. You can still submit it.",
  removed: "The project's lead has given this task to someone else. Your answer is kept but does not count.",
  replaced: "This task has been replaced, so work on it is kept but no longer counts.",
  stale: "Earlier work that this task rests on has changed. You can finish it, and the project's lead decides whether it is used.",
  open: "This task is no longer held for you. Submit it anyway: it counts if a place is free, and is kept if not.",
};
const pasting = new Pasting($("task"));

let task, screen, draft, heldId, idlePoll;
let [done, left, isBusy] = [0, 0, false];

function say(id, text) {
  $(id).textContent = text ?? "";
  $(id).hidden = !text;
}

const desk = {
  complain: (text) => say("problem", text),
  changed() {
    if (task.marks) return;
    say("problem");
    draft.update(readDraft());
    $("discard").hidden = task.state === "open";
  },
  submit,
  feedback: (answer) => call("POST", `tasks/${task.lasting_id}/feedback/`, { answer }).catch(() => null),
  nameAction: (label, key) => task.marks || nameAction(label, key),
  async showSource(reference) {
    const source = await call("GET", `tasks/${task.lasting_id}/sources/${reference}/`).catch(fail);
    if (!source) return;
    $("source-title").textContent = source.entity;
    $("source-text").replaceChildren(source.before, element("mark", source.sentence), source.after);
    $("source").showModal();
  },
};

function nameAction(label, key) {
  $("submit-label").textContent = label;
  $("submit-key").textContent = key;
}

/** What has been recorded travels with a draft, to other tabs and other devices. */
function readDraft() {
  return { ...screen.read(), recorded: { seconds: clock.seconds(task.lasting_id), pasted: pasting.runs } };
}

function writeAnswer() {
  const answer = task.answer ?? {};
  screen.write(answer);
  pasting.begin(answer.recorded?.pasted, task.pasted ?? 0);
  clock.raise(task.lasting_id, answer.recorded?.seconds);
}

function fail(failure) {
  say("problem", failure.message);
}

function explainTask() {
  const isUnsettled = [...AWAITING_ANSWER, "late"].includes(task?.state);
  const isHeld = task?.lasting_id === heldId && isUnsettled;
  const note = isHeld ? task.state === "late" && NOTES.lateButHeld : NOTES[task?.state];
  say("context", (task && !task.practice && (NOTES[task.standing] ?? note)) || "");
  $("sent-back").hidden = task?.state !== "sent_back";
  say("comment", task?.comment);
  $("discard").hidden = !task?.has_draft || task.state === "open";
  $("resume").hidden = !task || isHeld || Boolean(task.marks);
  $("skip").hidden = $("flag-and-skip").hidden = Boolean(task?.practice) || !isUnsettled;
}

function reportDraft(status, receipt) {
  $("saved").textContent = status;
  if (receipt && !receipt.will_count && task.state === "open") {
    heldId = null;
    explainTask();
  }
}

function mirror() {
  // Another tab has answered this practice task, so its feedback is due here too.
  if (task.practice && task.state === "counted") return act(openAddress);
  writeAnswer();
  explainTask();
}

function clash(receipt) {
  $("saved").textContent = "Saved on this device only";
  $("take-theirs").onclick = () => draft.takeTheirs(receipt);
  $("keep-mine").onclick = () => draft.keepMine(receipt, readDraft());
  if (!$("clash").open) $("clash").showModal();
}

async function show(next, { navigate = "pushState" } = {}) {
  await guidelines.fetchFor(next);
  draft?.close();
  if (task && !task.has_draft && !AWAITING_ANSWER.includes(task.state)) clock.forget(task.lasting_id);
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
  // Reading feedback is work too. It goes to the next answer, as this one has been sent.
  clock.turnTo(task?.marks ? heldId : task?.lasting_id);
  explainTask();
  showPractice(task);
  scrollTo(0, 0);
  if (!task) return;
  screen = mount($("task"), desk, task.payload);
  writeAnswer();
  screen.begin();
  if (!task.marks) return guidelines.showIfUnread();
  freeze($("task"));
  nameAction("Go on", "Enter");
}

function showProgress({ quota }) {
  const amount = left >= config.limit ? `${left}+` : left;
  const toDo = left ? `, about ${amount} left` : "";
  $("count").textContent = quota === null ? `${done} done${toDo}` : `${done} of ${quota} done`;
  Object.assign($("progress"), { max: (quota ?? done + left) || 1, value: done });
}

function record(reply) {
  // Counting what is left is slow, so between claims the page counts down by itself.
  left = reply.task ? Math.max(reply.left ?? left - (reply.done - done), 0) : 0;
  [done, heldId] = [reply.done, reply.task?.lasting_id];
  showProgress(reply);
}

async function advance(reply, options) {
  record(reply);
  await show(reply.task, options);
  if (!reply.idle) return;
  $("idle-title").textContent = reply.idle.title;
  $("idle-message").textContent = reply.idle.message;
  $("idle-skipped").hidden = reply.idle.reason !== "skipped";
  $("idle-finish")?.toggleAttribute("hidden", !reply.idle.may_change || reply.idle.reason === "stopped");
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
  await advance(await call("POST", "claim/"), options);
}

function submit() {
  if (task?.marks) return act(claim);
  if (!screen || isBusy || !screen.finish()) return;
  const recorded = { seconds: clock.seconds(task.lasting_id), pasted: pasting.share, guidelines_version: guidelines.version };
  const body = { answer: screen.read(), request_id: randomId(), ...recorded };
  act(async () => {
    $("task").inert = true; // an edit made now would not be in the answer
    await draft.pause();
    const reply = await call("POST", `tasks/${task.lasting_id}/submit/`, body);
    draft.submitted(body, reply);
    clock.forget(task.lasting_id);
    await (reply.marks ? showFeedback(body.answer, reply) : advance(reply));
    $("saved").textContent = "Submitted";
    if (reply.outcome === "late") say("context", `The last task: ${NOTES.late}`);
  });
}

function showFeedback(answer, reply) {
  const { marks, explanation, round, outcome: state } = reply;
  record(reply);
  return show({ ...task, answer, state, has_draft: false, marks, explanation, round });
}

async function skip() {
  await draft.flush();
  const reply = await call("POST", `tasks/${task.lasting_id}/skip/`);
  task.state = "skipped";
  left -= 1;
  await advance(reply);
  $("saved").textContent = "Skipped";
}

async function goBack() {
  await draft?.flush();
  const reply = await call("GET", task ? `tasks/${task.lasting_id}/previous/` : "previous/");
  if (reply.task) await show(reply.task);
  else $("saved").textContent = "There is no earlier task";
}

async function openAddress() {
  const id = Number(location.pathname.slice(config.url.length, -1));
  await draft?.flush();
  // Only reading old work must not take a new task from the others.
  const found = id && (await call("GET", `tasks/${id}/`));
  if (!found || found.is_held) return claim({ navigate: "replaceState" });
  done = found.done;
  showProgress(found);
  await show(found.task, { navigate: "replaceState" });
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
$("show-guidelines").onclick = () => guidelines.show();
$("task").onsubmit = (event) => event.preventDefault();
$("flagging").onsubmit = ({ submitter }) => {
  if (!submitter.value) return;
  act(async () => {
    await call("POST", `tasks/${task.lasting_id}/flag/`, { note: $("flag-note").value });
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
  } else if (key && !$("task").inert && !task?.marks && screen?.press(key)) {
    event.preventDefault();
  }
});

await act(openAddress);
