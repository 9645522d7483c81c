// The page of `mtqa compare`. Its figures are counted in Python; this only shows and filters them.

const ROWS_AT_ONCE = 200, ROWS_PRINTED = 5000;
const comparison = JSON.parse($("comparison").textContent);
const rows = readRows().map(([part, id, source, runs, similarity, band, kinds, flagged, note]) =>
  ({part, id, source, runs, similarity, band, kinds, flagged, note}));
const SHOWN = {
  all: () => true,
  edited: (row) => row.kinds.length,
  untouched: (row) => row.similarity === 100,
  missed: (row) => row.kinds.length && row.flagged === false,
  needless: (row) => !row.kinds.length && row.flagged,
};
const chosen = {bands: null, kinds: null};
let matching = [], query = null;

const textWithout = (row, kind) => row.runs.map((run) => (run[0] === kind ? "" : run[1])).join("");
const withHits = (text) => markedText(text, hitsIn(text, query));
const paragraphs = (lines, tag = "p") => lines.map((line) => element(tag, {}, line));

function showOverview() {
  const part = comparison.parts[$("part").value] ?? comparison.all;
  $("headline").replaceChildren(...paragraphs(part.headline));
  $("flags").replaceChildren(...paragraphs(part.flags));
  for (const [table, barColumn] of [["bands", 2], ["kinds", 1]]) {
    const most = Math.max(1, ...part[table].map((row) => row[barColumn]));
    $(table).replaceChildren(...part[table].map((row) => element("tr", {},
      element("td", {}, element("button", {click: () => choose(table, row[0])}, row[0])),
      element("td", {}, row[barColumn] && bar(0, row[barColumn] / most)),
      ...row.slice(1).map((figure, at) => figure !== null
        && element("td", {}, table === "bands" && at === 2 ? figure.toFixed(1) : number(figure))))));
  }
}

function choose(table, name) {
  chosen[table] = chosen[table] === name ? null : name;
  if (chosen[table] && table === "bands") $("show").value = "all";
  filter();
}

function filter() {
  query = queryOf($("search").value);
  const part = $("part").value, isShown = SHOWN[$("show").value];
  const isFound = (row) =>
    (row.folded ??= fold([row.id, row.source, textWithout(row, "new"), textWithout(row, "old")].join("\0"))).search(query) >= 0;
  matching = rows.filter((row) => isShown(row) && (!part || row.part === Number(part))
    && (!chosen.bands || row.band === chosen.bands) && (!chosen.kinds || row.kinds.includes(chosen.kinds))
    && (!query || isFound(row)));
  if ($("sort").value === "changed") matching.sort((a, b) => a.similarity - b.similarity);
  for (const [table, name] of Object.entries(chosen)) {
    for (const button of $(table).querySelectorAll("button")) button.setAttribute("aria-pressed", button.textContent === name);
  }
  $("segments").replaceChildren();
  showUpTo(ROWS_AT_ONCE);
}

function showUpTo(count) {
  $("segments").append(...matching.slice($("segments").children.length, count).map(segmentOf));
  const shown = $("segments").children.length;
  const filters = [$("show").selectedOptions[0].text, chosen.bands, chosen.kinds, query && `"${$("search").value}"`];
  $("count").textContent = `${number(matching.length)} of ${counted(rows.length, "segment")}: ${filters.filter(Boolean).join("; ")}`
    + (shown < matching.length ? `. The first ${number(shown)} are shown.` : "");
  $("more").hidden = shown === matching.length;
}

function segmentOf(row) {
  const part = comparison.parts[row.part];
  const side = (at, ...nodes) => element("p", {class: "text", lang: part.languages[at], dir: part.directions[at]}, ...nodes);
  const runs = row.runs.map(([kind, text]) => element({same: "span", old: "del", new: "ins"}[kind], {}, ...withHits(text)));
  const remarks = [
    ...row.kinds.map((kind) => element("span", {class: "badge"}, kind)),
    row.flagged ? element("span", {class: "badge flagged"}, "flagged") : row.flagged === false && element("span", {}, "not flagged"),
    row.note && element("span", {}, row.note),
  ];
  return element("li", {},
    element("div", {}, element("strong", {}, `${row.similarity}%`),
      element("p", {class: "muted"}, comparison.parts.length > 1 && `${part.name} `, ...withHits(row.id))),
    side(0, ...withHits(row.source)),
    element("div", {}, side(1, ...runs), element("p", {class: "remarks muted"}, ...remarks)));
}

function start() {
  const names = comparison.parts.map((part) => (part.pair ? `${part.name} (${part.pair})` : part.name));
  const nameParts = () => ($("subtitle").textContent = names[names.length > 1 ? $("part").value : 0] ?? "All files");
  $("part").append(...names.map((name, at) => element("option", {value: at}, name)));
  $("part").hidden = names.length < 2;
  $("failures").append(...paragraphs(comparison.failures, "li"));
  $("about").append(...paragraphs(comparison.about, "li"));
  document.body.classList.toggle("unchecked", rows.every((row) => row.flagged === null));
  const showAll = () => [nameParts, showOverview, filter].forEach((step) => step());
  $("part").addEventListener("change", showAll);
  for (const id of ["search", "show", "sort"]) $(id).addEventListener("input", filter);
  $("more").addEventListener("click", () => showUpTo($("segments").children.length + ROWS_AT_ONCE));
  $("clear").addEventListener("click", () => {
    chosen.bands = chosen.kinds = null;
    $("search").value = $("part").value = "";
    $("show").value = "all";
    showAll();
  });
  addEventListener("beforeprint", () => showUpTo(ROWS_PRINTED));
  startTheme($("theme"));
  showAll();
}

start();
