// The work endpoints of this page's stage.

export const config = document.getElementById("desk").dataset;

export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export class Failure extends Error {
  constructor(message, { isPassing = false } = {}) {
    super(message);
    this.isPassing = isPassing; // the same request may well work in a moment
  }
}

const EXPLANATIONS = {
  403: "You are signed out, or may no longer annotate here. Reload the page: your work is kept.",
  404: "This task is not one of yours, or you are no longer in the project.",
};

export async function call(method, path, body, { keepalive = false } = {}) {
  let response, data;
  try {
    response = await fetch(config.api.replace(/(claim\/)?$/, path), {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": config.csrf },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(70_000),
      keepalive,
    });
    data = await response.json();
  } catch {
    throw new Failure("The server cannot be reached.", { isPassing: true });
  }
  if (!response.ok) throw new Failure(EXPLANATIONS[response.status] ?? data.detail);
  return data;
}
