import { adviser } from "../work/advice.js";

export function mount(root, desk) {
  const [box, unusable] = [root.querySelector("textarea"), root.querySelector("#unusable")];
  const isBlank = () => !box.value.trim();
  const advise = adviser(desk, box, ({ faults }) => {
    for (const row of root.querySelectorAll("[data-check]")) {
      const fault = faults[row.dataset.check];
      row.className = isBlank() ? "" : fault ? "is-failed" : "is-passed";
      row.querySelector("p").textContent = fault ?? "";
    }
    const count = Object.keys(faults).length;
    root.querySelector("[data-tally]").textContent = isBlank() ? "" : count ? `${count} to look at` : "all passed";
    desk.nameAction(count && !unusable.checked ? "Submit anyway" : "Submit", "Enter");
  });

  function refresh() {
    box.disabled = unusable.checked;
    advise();
  }

  root.oninput = () => {
    refresh();
    desk.changed();
  };
  // A rewrite is one line, so Enter is free to submit.
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!event.repeat) desk.submit();
  };
  desk.nameAction("Submit", "Enter");

  return {
    read: () => ({ text: box.value, unusable: unusable.checked }),
    write(answer) {
      box.value = answer.text ?? "";
      unusable.checked = Boolean(answer.unusable);
      refresh();
    },
    begin: () => (unusable.checked ? unusable : box).focus(),
    press: () => false,
    finish() {
      if (unusable.checked || !isBlank()) return true;
      desk.complain("Write the statement, or mark the pair as unusable.");
      box.focus();
      return false;
    },
  };
}
