// Building elements. Text only ever enters the page as text nodes and attribute values.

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

const number = new Intl.NumberFormat("en").format;
const compact = new Intl.NumberFormat("en", {notation: "compact"}).format;
const estimate = (value) => (value < 100 ? Math.abs(value).toFixed(1) : number(Math.round(value)));
const percent = (part, whole = 1) => `${Math.round(whole ? (100 * part) / whole : 0)}%`;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const outcomeLabel = (outcome) => run.outcomes[outcome].label + (run.outcomes[outcome].calibrated ? "" : " *");
