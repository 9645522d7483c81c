// What the reader has chosen, the list that follows from it, and the keys.

// Rows are built only as the reader nears them, which keeps the page quick however long the job.
const ROWS_A_STEP = 60;
const ROWS_PRINTED = 2000;
const NO_FILTERS = {category: null, kind: null, band: null};
const state = {...NO_FILTERS, plan: null, line: 0, listed: [], rows: [], done: new Set(memory.get(run.digest) ?? [])};
const cut = element("li", {class: "cut"});

const SHOWN = {
  all: () => true,
  above: (segment) => segment.rank < state.line,
  open: (segment) => segment.rank < state.line && !state.done.has(segment.index),
  flagged: (segment) => segment.flagged,
  findings: (segment) => segment.findings.length > 0,
};
// While a category is chosen, risk means the risk of that category.
const chosenRisk = (segment) => chance(segment, state.category ?? ANY);
const flaggedForChosen = (segment) => segment.guesses.includes(state.category);
const ORDERS = {
  priority: (a, b) => state.category === null
    ? a.rank - b.rank
    : flaggedForChosen(b) - flaggedForChosen(a) || ORDERS.risk(a, b),
  risk: (a, b) => chosenRisk(b) - chosenRisk(a),
  safest: (a, b) => chosenRisk(a) - chosenRisk(b),
  document: (a, b) => a.index - b.index,
};

function choosePart() {
  state.plan = readingPlan($("part").value === "" ? null : Number($("part").value));
  state.line = state.plan.flagged;
  Object.assign(state, NO_FILTERS);
  drawOverview(state.plan);
  drawList();
}

function setFilter(name, value) {
  state[name] = value;
  drawList();
}

function clearFilters() {
  Object.assign(state, NO_FILTERS);
  $("search").value = "";
  $("show").value = "all";
  drawList();
}

function setLine(line) {
  state.line = Math.max(0, Math.min(line, state.plan.order.length));
  if (["above", "open"].includes($("show").value)) drawList();
  else drawProgress();
}

function drawList() {
  const {category, kind, band, plan} = state;
  const query = fold($("search").value).trim();
  const shown = SHOWN[$("show").value];
  const matches = (segment) => shown(segment)
    && (category === null || inCategory(segment, category))
    && (kind === null || segment.findings.some((finding) => finding.kind === kind))
    && (band === null || (segment.probabilities[ANY] && bandOf(segment) === band))
    && (!query || contains(segment, query));
  state.listed = plan.order.filter(matches).sort(ORDERS[$("sort").value]);
  state.rows = [];
  $("segments").replaceChildren();
  $("count").textContent = `${number(state.listed.length)} of ${counted(plan.order.length, "segment")}`;
  $("clear").hidden = !query && shown === SHOWN.all && [category, kind, band].every((value) => value === null);
  $("nothing").hidden = state.listed.length > 0;
  drawFilters();
  addRows();
  state.rows[0]?.setAttribute("tabindex", 0);
}

function addRows(count = ROWS_A_STEP) {
  for (const row of state.listed.slice(state.rows.length, state.rows.length + count).map(segmentRow)) {
    state.rows.push(row);
    $("segments").append(row);
  }
  $("more").hidden = state.rows.length === state.listed.length;
  drawProgress();
}

function drawProgress() {
  const {plan, line, done, rows} = state;
  drawLine(plan, line, done);
  $("reset-line").hidden = line === plan.flagged;
  for (const row of rows) {
    row.firstChild.checked = row.classList.toggle("done", done.has(row.segment.index));
    row.classList.toggle("below", row.segment.rank >= line);
  }
  cut.remove();
  cut.textContent = `Below the line: ${counted(plan.order.length - line, "segment")}, ${$("errors-below").textContent} expected errors`;
  const inReadingOrder = $("sort").value === "priority" && state.category === null;
  if (inReadingOrder) rows.find((row) => row.segment.rank >= line)?.before(cut);
}

function toggleDone(row) {
  if (!state.done.delete(row.segment.index)) state.done.add(row.segment.index);
  memory.set(run.digest, [...state.done]);
  drawProgress();
}

function step(row, by) {
  const next = row ? state.rows.indexOf(row) + by : 0;
  if (next === state.rows.length) addRows();
  state.rows[next]?.focus();
}

function setDark(dark) {
  document.documentElement.classList.toggle("dark", dark);
  $("theme").setAttribute("aria-pressed", dark);
}

const PAGE_KEYS = {
  "j": (row) => step(row, 1),
  "k": (row) => step(row, -1),
  "/": () => $("search").focus(),
  "?": () => $("keys").showModal(),
  "Escape": clearFilters,
};
const ROW_KEYS = {
  "ArrowDown": PAGE_KEYS.j,
  "ArrowUp": PAGE_KEYS.k,
  "Enter": toggleDetails,
  "x": (row) => { toggleDone(row); step(row, 1); },
  "c": (row) => copyTarget(row.segment),
  "l": (row) => setLine(row.segment.rank + 1),
};
const SEARCH_KEYS = {"Enter": PAGE_KEYS.j, "ArrowDown": PAGE_KEYS.j, "Escape": clearFilters};
// The slider is laid out in words, to match the curve, but a key moves it by a segment.
const LINE_KEYS = Object.fromEntries(
  Object.entries({ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1})
    .map(([key, by]) => [key, () => setLine(state.line + by)]),
);

function keysFor(target, row) {
  if (target === $("search")) return SEARCH_KEYS;
  if (target === $("line")) return {...PAGE_KEYS, ...LINE_KEYS};
  if (!row) return PAGE_KEYS;
  return {...PAGE_KEYS, ...ROW_KEYS, ...(target.matches("button") && {Enter: null})};
}

document.addEventListener("keydown", (event) => {
  // AltGr, which types "/" and "?" on some keyboards, is reported as Ctrl with Alt.
  if (event.metaKey || event.ctrlKey !== event.altKey || event.isComposing || $("keys").open) return;
  const row = event.target.closest(".segment");
  const action = keysFor(event.target, row)[event.key];
  if (!action) return;
  event.preventDefault();
  action(row);
});

for (const id of ["search", "show", "sort"]) $(id).addEventListener("input", drawList);
$("part").addEventListener("input", choosePart);
$("line").addEventListener("input", () => setLine(segmentsWithin(state.plan, $("line").valueAsNumber)));
$("reset-line").addEventListener("click", () => setLine(state.plan.flagged));
$("clear").addEventListener("click", clearFilters);
$("more").addEventListener("click", () => addRows());
$("show-keys").addEventListener("click", PAGE_KEYS["?"]);
$("theme").addEventListener("click", () => {
  const dark = !document.documentElement.classList.contains("dark");
  memory.set("dark", dark);
  setDark(dark);
});
addEventListener("beforeprint", () => addRows(ROWS_PRINTED - Math.min(ROWS_PRINTED, state.rows.length)));
new IntersectionObserver((entries) => entries.at(-1).isIntersecting && addRows(), {rootMargin: "600px"}).observe($("more"));

setDark(memory.get("dark") ?? matchMedia("(prefers-color-scheme: dark)").matches);
$("segments").classList.toggle("short-ids", run.parts.length < 2 && segments.every((segment) => segment.id.length <= 5));
document.body.classList.toggle("no-model", !segments.some((segment) => segment.probabilities[ANY]));
drawHeading();
choosePart();
