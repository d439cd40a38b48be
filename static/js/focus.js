// A filter that sends its form, or a job that ends, loads the page anew. The keyboard's place stays.

const KEY = "sumbench:focus";

function selector(control) {
  if (control.id) return `#${CSS.escape(control.id)}`;
  const marks = ["name", "value", "href"].filter((name) => control.hasAttribute(name));
  return marks.map((name) => `[${name}="${CSS.escape(control.getAttribute(name))}"]`).join("");
}

export function rememberFocus() {
  const place = { path: location.pathname, selector: selector(document.activeElement) };
  sessionStorage.setItem(KEY, JSON.stringify(place));
}

const place = JSON.parse(sessionStorage.getItem(KEY));
sessionStorage.removeItem(KEY);
if (place?.selector && place.path === location.pathname) {
  [...document.querySelectorAll(place.selector)].find((control) => control.offsetParent)?.focus();
}

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.getResponseHeader("HX-Refresh")) rememberFocus();
});
