// Single-key shortcuts: <button data-key="s"> is clicked by S.

export const isTyping = (target) =>
  target.matches("textarea, select, input:not([type=radio], [type=checkbox])");

/** Return the shortcut that a key press means, or null if the press belongs to something else. */
export function shortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target)) return null;
  if (document.querySelector("dialog[open]")) return null;
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

document.addEventListener("keydown", (event) => {
  const key = shortcut(event);
  if (!key || event.repeat) return;
  const controls = document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`);
  const control = [...controls].find((candidate) => candidate.offsetParent);
  if (!control) return;
  event.preventDefault();
  control.click();
});
