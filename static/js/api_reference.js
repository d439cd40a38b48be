// Sends the reference's "Try it" forms in the reader's session, and shows the replies.

const SHOWN_CHARACTERS = 20_000;

const inputs = (form, place) => [...form.querySelectorAll(`[data-in=${place}]`)];

function address(form) {
  const path = form.dataset.path.replace(/\{(\w+)\}/g, (_, name) =>
    encodeURIComponent(form.querySelector(`[data-in=path][name=${name}]`).value),
  );
  const filled = inputs(form, "query").filter((input) => input.value);
  const query = new URLSearchParams(filled.map((input) => [input.name, input.value]));
  return filled.length ? `${path}?${query}` : path;
}

function request(form) {
  const sent = { method: form.dataset.method, headers: { "X-CSRFToken": form.dataset.csrf } };
  const [json] = inputs(form, "json");
  if (json) {
    sent.body = json.value;
    sent.headers["Content-Type"] = "application/json";
  }
  for (const input of inputs(form, "form").filter((input) => input.value)) {
    sent.body ??= new FormData();
    for (const value of input.files ?? [input.value]) sent.body.append(input.name, value);
  }
  return sent;
}

async function describe(reply) {
  const type = reply.headers.get("Content-Type") ?? "";
  if (type === "application/json") return JSON.stringify(await reply.json(), null, 2);
  await reply.body?.cancel();
  return type && `A file of the type ${type}.`;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches(".trial") || event.defaultPrevented) return;
  event.preventDefault();
  const [status, output] = [form.querySelector("[role=status]"), form.querySelector("pre")];
  status.textContent = "Sending…";
  output.hidden = true;
  try {
    const reply = await fetch(address(form), request(form));
    const text = await describe(reply);
    status.textContent = `${reply.status} ${reply.statusText}`;
    output.textContent = text.slice(0, SHOWN_CHARACTERS) + (text[SHOWN_CHARACTERS] ? "\n…" : "");
    output.hidden = !text;
  } catch {
    status.textContent = "The site did not answer.";
  }
});

document.getElementById(location.hash.slice(1))?.setAttribute("open", "");
