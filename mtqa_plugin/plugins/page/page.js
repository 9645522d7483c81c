// The trial calls /v2/check, so it shows what an editor would. Text enters the page only as text.

const PAUSE_MILLISECONDS = 250;
const base = location.origin + location.pathname.replace(/\/$/, "");
const form = $("trial");
let pause, latest;

function* marked(text, matches) {
  let done = 0;
  for (const {offset, length} of matches) {
    const start = Math.max(offset, done), end = offset + length;
    if (end <= start) continue;
    yield text.slice(done, start);
    yield element("mark", {class: "finding"}, text.slice(start, end));
    done = end;
  }
  yield text.slice(done);
}

function message(text, {message, offset, length, replacements}) {
  const fixes = replacements.map(({value}) => element("button", {click() {
    form.elements.text.value = text.slice(0, offset) + value + text.slice(offset + length);
    check();
  }}, value.trim() || "Fix"));
  return element("li", {}, message, ...fixes);
}

async function check() {
  const body = latest = new URLSearchParams([...form.elements].map((field) => [field.name, field.value]));
  const {matches = [], error} = await fetch(`${base}/v2/check`, {method: "POST", body})
    .then((reply) => reply.json())
    .catch(() => ({error: "The server has stopped; start it again with mtqa serve."}));
  if (body !== latest) return;
  const text = body.get("text"), items = matches.map((match) => message(text, match));
  if (!items.length && (error || text.trim())) items.push(element("li", {}, error || "Nothing found."));
  $("marked").replaceChildren(...marked(text, matches));
  $("messages").replaceChildren(...items);
}

document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
$("openapi").href = `${base}/openapi.json`;
for (const address of document.querySelectorAll("[data-path]")) address.textContent = base + address.dataset.path;
form.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(check, PAUSE_MILLISECONDS);
});
check();
