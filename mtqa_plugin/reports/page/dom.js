// Building elements, for any page. Text only ever enters the page as text nodes and attribute values.

const $ = (id) => document.getElementById(id);

function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  for (const child of children) if (child) node.append(child);
  return node;
}

function bar(from, to) {
  const fill = element("span", {});
  Object.assign(fill.style, {left: `${from * 100}%`, width: `${(to - from) * 100}%`});
  return element("span", {class: "bar"}, fill);
}

// What row_elements in html_page.py wrote.
function readRows() {
  return [...document.querySelectorAll("script.rows")].flatMap((block) => {
    block.remove();
    return JSON.parse(block.textContent);
  });
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    $("toast").textContent = "Copied";
  } catch {
    $("toast").textContent = "The browser did not allow copying";
  }
  setTimeout(() => $("toast").replaceChildren(), 1500);
}

const number = new Intl.NumberFormat("en").format;
const compact = new Intl.NumberFormat("en", {notation: "compact"}).format;
const estimate = (value) => (value < 100 ? Math.abs(value).toFixed(1) : number(Math.round(value)));
const percent = (part, whole = 1) => `${Math.round(whole ? (100 * part) / whole : 0)}%`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
