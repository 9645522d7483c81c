// The list of segments: which of them it holds, the rows built so far, and the reader's place.

// Rows are built only as the reader nears them, which keeps the page quick however long the job.
const ROWS_A_STEP = 60;
const ROWS_PRINTED = 2000;
const cut = element("li", {class: "cut"});

const SHOWN = {
  all: () => true,
  above: (segment) => segment.rank < state.line,
  open: (segment) => segment.rank < state.line && !segment.done,
  flagged: (segment) => segment.flagged,
  findings: (segment) => segment.findings.length > 0,
  untranslated: (segment) => segment.untranslated,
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

function drawList() {
  const {category, kind, band, plan} = state;
  const query = state.query = queryOf($("search").value);
  const shown = SHOWN[$("show").value];
  const matches = (segment) => shown(segment)
    && (category === null || inCategory(segment, category))
    && (kind === null || segment.findings.some((finding) => finding.kind === kind))
    && (band === null || (segment.probabilities[ANY] && bandOf(segment) === band))
    && (!query || contains(segment, query));
  state.listed = plan.order.filter(matches).sort(ORDERS[$("sort").value]);
  const filters = filtersInWords();
  $("count").textContent = `${number(state.listed.length)} of ${counted(segments.length, "segment")}`;
  $("filters-printed").textContent = filters.length ? `Only: ${filters.join("; ")}` : "";
  $("clear").hidden = !filters.length;
  $("nothing").hidden = state.listed.length > 0;
  drawFilters();
  buildRows(0, ROWS_A_STEP);
}

function filtersInWords() {
  const {category, kind, band, query} = state;
  return [
    ...["part", "show"].map((id) => $(id).selectedIndex > 0 && $(id).selectedOptions[0].text),
    kind, category !== null && run.outcomes[category].label, band !== null && bandLabel(band),
    query && `“${$("search").value}”`,
  ].filter(Boolean);
}

// The rows are those of `listed` from `first` on.
function buildRows(first, count) {
  Object.assign(state, {first, rows: []});
  $("segments").replaceChildren();
  addRows(count);
  state.rows[0]?.setAttribute("tabindex", 0);
}

function addRows(count = ROWS_A_STEP) {
  const end = state.first + state.rows.length;
  const rows = state.listed.slice(end, end + count).map(segmentRow);
  state.rows.push(...rows);
  $("segments").append(...rows);
  drawProgress();
}

function addEarlierRows() {
  const end = state.first;
  state.first = Math.max(0, end - ROWS_A_STEP);
  const rows = state.listed.slice(state.first, end).map(segmentRow);
  state.rows.unshift(...rows);
  $("segments").prepend(...rows);
  drawProgress();
}

function drawProgress() {
  const {plan, line, rows, first, listed} = state;
  drawLine(plan, line);
  $("earlier").hidden = first === 0;
  $("earlier").textContent = `Show earlier (${number(first)})`;
  $("more").hidden = first + rows.length === listed.length;
  for (const row of rows) {
    row.firstChild.checked = row.classList.toggle("done", row.segment.done);
    row.classList.toggle("below", row.segment.rank >= line);
  }
  cut.remove();
  cut.textContent = `Below the line: ${counted(plan.order.length - line, "segment")}, ${$("errors-below").textContent} expected errors`;
  if ($("sort").value !== "priority" || state.category !== null) return;
  const firstBelow = listed.findIndex((segment) => segment.rank >= line);
  rows[firstBelow - first]?.before(cut);
}

// Puts the keyboard on the segment, if it is listed, `top` pixels down the window.
function goTo(segment, top = innerHeight / 3) {
  const position = state.listed.indexOf(segment);
  if (position < 0) return;
  if (!state.rows[position - state.first]) buildRows(Math.max(0, position - ROWS_A_STEP), 2 * ROWS_A_STEP);
  const row = state.rows[position - state.first];
  row.focus({preventScroll: true});
  scrollBy(0, row.getBoundingClientRect().top - top);
}

const rowAtPlace = () => state.rows.find((row) => row.segment === state.place);

// Changes the list and leaves the reader on the same segment, at the same height.
function keepingPlace(change) {
  const {place} = state, row = rowAtPlace();
  const top = row && isInView(row) ? row.getBoundingClientRect().top : undefined;
  change();
  goTo(place, top);
}

function isInView(row) {
  const {top, bottom} = row.getBoundingClientRect();
  return bottom > Math.max(0, $("toolbar").getBoundingClientRect().bottom) && top < innerHeight;
}

// A reader who scrolls away takes the place along; back at the overview there is none.
function followScroll() {
  const row = rowAtPlace();
  if (row && isInView(row)) return;
  state.place = $("toolbar").getBoundingClientRect().top > 0 ? null : state.rows.find(isInView)?.segment ?? null;
  saveView();
}

function step(row, by) {
  if (!row) return (rowAtPlace() ?? state.rows[0])?.focus();
  if (by < 0 && row === state.rows[0]) addEarlierRows();
  if (by > 0 && row === state.rows.at(-1)) addRows();
  state.rows[state.rows.indexOf(row) + by]?.focus();
}

addEventListener("beforeprint", () => {
  const {first, rows, listed, place} = state;
  const wasOpen = $("caveats").open;
  const note = `Only the first ${number(ROWS_PRINTED)} of ${number(listed.length)} segments are printed. ` +
    "Filter the list to print others; the workbook (--report quote.xlsx) holds them all.";
  for (const each of document.querySelectorAll(".print-limit")) each.textContent = listed.length > ROWS_PRINTED ? note : "";
  $("caveats").open = true;
  buildRows(0, ROWS_PRINTED);
  addEventListener("afterprint", () => {
    $("caveats").open = wasOpen;
    buildRows(first, rows.length);
    goTo(place);
  }, {once: true});
});
