export const countWords = (text) => text.match(/\S+/g)?.length ?? 0;

/** Make an element whose content is text and never markup. */
export const element = (tag, textContent, className = "") =>
  Object.assign(document.createElement(tag), { textContent, className });
