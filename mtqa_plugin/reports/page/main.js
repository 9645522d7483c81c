// What the reader has chosen, and the controls that change it.

const NO_FILTERS = {category: null, kind: null, band: null};
const MENUS = ["part", "order", "show", "sort"];
const SCROLL_REST = 150; // Milliseconds.
const state = {
  ...NO_FILTERS, query: null, plan: null, line: 0, listed: [], first: 0, rows: [], place: null,
  lines: {}, // By the chosen file, the words above a line that the reader has moved.
};

function drawAll() {
  const part = $("part").value;
  const plan = state.plan = readingPlan(part === "" ? null : Number(part), $("order").value);
  state.line = part in state.lines ? segmentsWithin(plan, state.lines[part]) : plan.firstLine;
  drawOverview(plan);
  drawList();
}

// A new choice shows its list from the start.
function choose(draw) {
  state.place = null;
  draw();
  scrollTo(0, Math.min(scrollY, $("overview").offsetTop + $("overview").offsetHeight));
  saveView();
}

function setFilter(name, value) {
  state[name] = value;
  choose(drawList);
}

function clearFilters() {
  if ($("clear").hidden) return step(null, 0);
  Object.assign(state, NO_FILTERS);
  $("search").value = $("part").value = "";
  $("show").value = "all";
  state.place ??= state.placeBeforeSearch;
  keepingPlace(drawAll);
  saveView();
}

function search() {
  if (!state.query) state.placeBeforeSearch = state.place;
  choose(drawList);
}

// Null puts the line back where it started.
function setLine(line) {
  const {plan, lines} = state;
  state.line = Math.max(0, Math.min(line ?? plan.firstLine, plan.order.length));
  if (line === null) delete lines[$("part").value];
  else lines[$("part").value] = plan.words[state.line];
  if (["above", "open"].includes($("show").value)) drawList();
  else drawProgress();
  saveView();
}

function toggleDone(row) {
  setTick(row.segment, !row.segment.done);
  drawProgress();
}

function untickAll() {
  const ticked = state.plan.order.filter((segment) => segment.done);
  if (!confirm(`Take away ${counted(ticked.length, "tick")}?`)) return;
  for (const segment of ticked) setTick(segment, false);
  choose(drawList);
}

$("search").addEventListener("input", search);
for (const id of ["show", "sort"]) $(id).addEventListener("input", () => choose(drawList));
for (const id of ["part", "order"]) $(id).addEventListener("input", () => choose(drawAll));
$("line").addEventListener("input", () => setLine(segmentsWithin(state.plan, $("line").valueAsNumber)));
$("reset-line").addEventListener("click", () => setLine(null));
$("untick").addEventListener("click", untickAll);
$("clear").addEventListener("click", clearFilters);
$("more").addEventListener("click", () => addRows());
$("earlier").addEventListener("click", () => {
  const {segment} = state.rows[0];
  addEarlierRows();
  goTo(segment, innerHeight / 2);
});
$("show-untranslated").addEventListener("click", () => {
  $("show").value = "untranslated";
  choose(drawList);
});
$("show-keys").addEventListener("click", PAGE_KEYS["?"]);
$("segments").addEventListener("focusin", ({target}) => {
  Object.assign(state, {place: target.closest(".segment").segment, placeBeforeSearch: null});
  saveView();
});
let scrollTimer;
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(followScroll, SCROLL_REST);
});
new IntersectionObserver((entries) => entries.at(-1).isIntersecting && addRows(), {rootMargin: "600px"}).observe($("more"));

history.scrollRestoration = "manual";
startTheme($("theme"));
$("segments").classList.toggle("short-ids", run.parts.length < 2 && segments.every((segment) => segment.id.length <= 5));
document.body.classList.toggle("no-model", !segments.some((segment) => segment.probabilities[ANY]));
drawHeading();
restoreProgress();
drawAll();
goTo(state.place);
saveView();
