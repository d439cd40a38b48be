// Sends the Compare form in the background, and takes what changed from the page that comes back.

import { attach } from "./side_by_side.js";

// Arrow keys move a slider in steps, and only the last is meant.
const SETTLE_MS = 300;
const RETRY_MS = 3000;

const form = document.getElementById("question");
const byId = (id) => document.getElementById(id);
const pickers = [...form.querySelectorAll("input[list]")];
let work = Promise.resolve();
let settling = null;
let polling = null;
let address = location.href;

/** Requests take turns, so that the server and the page both end on the last question. */
function inTurn(step) {
  clearTimeout(polling);
  work = work.then(step).then(keepPolling, lostTouch);
}

function keepPolling() {
  const waiting = form.querySelector("[data-poll]");
  clearTimeout(polling);
  if (waiting) polling = setTimeout(inTurn, waiting.dataset.every, () => poll(waiting));
}

function lostTouch() {
  const notice = document.createElement("p");
  notice.className = "notice error";
  notice.textContent = "The site did not answer. Trying again…";
  byId("status").replaceChildren(notice);
  polling = setTimeout(inTurn, RETRY_MS, () => ask(new FormData(form)));
}

async function get(url, options) {
  const response = await fetch(url, options);
  if (response.status >= 500) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { response, page };
}

async function poll(waiting) {
  const { page } = await get(waiting.dataset.poll);
  const fresh = page.querySelector("[data-poll]");
  if (!fresh) return show(await get(address));
  if (!fresh.isEqualNode(waiting)) keepingFocus(() => waiting.replaceWith(fresh));
}

async function ask(fields) {
  const answered = await get(form.getAttribute("action"), { method: "POST", body: fields });
  for (const picker of pickers) {
    const fresh = answered.page.getElementById(picker.id);
    // What has been typed meanwhile stays.
    if (fresh && picker.value === fields.get(picker.name)) picker.value = fresh.value;
  }
  show(answered);
}

function show({ response, page }) {
  // Signed out, or no longer a member: the page itself says so.
  if (!page.getElementById("question")) return location.reload();
  address = response.url;
  history.replaceState(null, "", page.getElementById("status").dataset.address);
  keepingFocus(() => {
    for (const part of form.querySelectorAll("[data-refreshed]")) {
      part.replaceChildren(...page.getElementById(part.id).childNodes);
    }
    replaceIfOther(page, "dials", "of");
    if (replaceIfOther(page, "answer", "job")) attach();
  });
}

/** Where a change takes the focused control away, Cancel or else Summarize gets the focus. */
function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  if (focused.isConnected) return;
  const cancel = focused.name === "cancel" && form.elements.cancel;
  (cancel || form.querySelector("button.primary")).focus({ preventScroll: true });
}

function replaceIfOther(page, id, key) {
  const fresh = page.getElementById(id);
  const isOther = fresh.dataset[key] !== byId(id).dataset[key];
  if (isOther) byId(id).replaceWith(fresh);
  return isOther;
}

function send(button) {
  clearTimeout(settling);
  inTurn(() => {
    const fields = new FormData(form);
    if (button?.name) fields.set(button.name, button.value);
    return ask(fields);
  });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.submitter);
});

form.addEventListener("input", ({ target }) => {
  for (const twin of target.closest(".dial")?.querySelectorAll("input") ?? []) {
    if (twin !== target) twin.value = target.value;
  }
});

form.addEventListener("change", ({ target }) => {
  // A field that is left with half a name in it is no question yet.
  if (target.list && ![...target.list.options].some(({ value }) => value === target.value)) return;
  clearTimeout(settling);
  settling = setTimeout(send, SETTLE_MS);
});

keepPolling();
