// The heading and the three cards above the list.

const CURVE_POINTS = 200;

function drawHeading() {
  const distinct = (name) => [...new Set(run.parts.map((part) => part[name]))];
  const [paths, pairs] = [distinct("path"), distinct("pair")];
  $("title").textContent = paths.length === 1 ? run.parts[0].name : counted(paths.length, "file");
  document.title = `${$("title").textContent} · mtqa review`;
  $("subtitle").textContent = [
    pairs.length > 3 ? counted(pairs.length, "language pair") : pairs.join(", "),
    counted(segments.length, "segment"),
    `${number(segments.filter((segment) => segment.flagged).length)} flagged`,
    run.skipped && `skipped: ${run.skipped}`,
    run.models.length && `model: ${run.models.join(", ")}`,
  ].filter(Boolean).join(" · ");
  run.parts.forEach((part, index) => $("part").add(new Option(`${part.name} (${part.pair})`, index)));
  $("part").hidden = run.parts.length < 2;
  for (const caution of run.cautions) $("cautions").append(element("li", {}, caution));
  const untranslated = segments.filter((segment) => segment.untranslated).length;
  $("untranslated").hidden = !untranslated;
  $("untranslated").prepend(`${counted(untranslated, "segment")} ${untranslated === 1 ? "is" : "are"} not translated. `);
  const list = $("caveats").querySelector("ul");
  for (const caveat of run.caveats) list.append(element("li", {}, caveat));
  if (run.outcomes.some((outcome) => !outcome.calibrated)) $("caveats").firstChild.prepend("* ");
}

// A button that `drawFilters` shows as pressed while `filter` has this value.
function filterButton(filter, value, attributes, ...children) {
  const click = () => setFilter(filter, state[filter] === value ? null : value);
  return element("button", {...attributes, "data-filter": filter, "data-value": value, click}, ...children);
}

function drawFilters() {
  for (const button of document.querySelectorAll("[data-filter]")) {
    const value = state[button.dataset.filter];
    button.setAttribute("aria-pressed", value !== null && String(value) === button.dataset.value);
  }
}

function drawOverview(plan) {
  drawCurve(plan);
  drawHistogram(plan.order.filter((segment) => segment.probabilities[ANY]));
  drawKinds(plan.order);
  drawCategories(plan.order);
}

function drawCurve({order, words, errors}) {
  const points = Array.from({length: CURVE_POINTS + 1}, (_, step) => {
    const read = Math.round((step * order.length) / CURVE_POINTS);
    return `${(1000 * words[read]) / (words.at(-1) || 1)} ${100 - (100 * errors[read]) / (errors.at(-1) || 1)}`;
  });
  for (const id of ["curve-all", "curve-read"]) $(id).setAttribute("d", `M${points.join("L")}V100Z`);
  $("line").max = words.at(-1);
}

const bandLabel = (band) => `${percent(band, RISK_BANDS)} to ${percent(band + 1, RISK_BANDS)} risk`;

function drawHistogram(scored) {
  const counts = Array(RISK_BANDS).fill(0);
  for (const segment of scored) counts[bandOf(segment)] += 1;
  const columns = counts.map((count, band) => {
    const column = element("span", {});
    column.style.height = `${(62 * count) / Math.max(1, ...counts)}px`;
    const title = `${bandLabel(band)}: ${counted(count, "segment")}`;
    return filterButton("band", band, {class: "column", title, "aria-label": title}, count && compact(count), column);
  });
  $("histogram").replaceChildren(...columns);
}

function drawKinds(order) {
  // The chosen kind keeps its button in a file that has none of it.
  const counts = new Map(state.kind === null ? [] : [[state.kind, 0]]);
  for (const segment of order) for (const {kind} of segment.findings) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const buttons = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([kind, count]) => filterButton("kind", kind, {title: run.kinds[kind]}, `${kind} `, element("b", {}, number(count))));
  $("kinds").replaceChildren(...(buttons.length ? buttons : [element("span", {class: "muted"}, "None.")]));
}

function drawCategories(order) {
  const rows = CATEGORIES.filter((category) => order.some((segment) => segment.probabilities[category])).map((category) => ({
    category,
    expected: order.reduce((sum, segment) => sum + chance(segment, category), 0),
    count: order.filter((segment) => inCategory(segment, category)).length,
  }));
  const most = Math.max(...rows.map((row) => row.expected)) || 1;
  const buttons = rows.map(({category, expected, count}) => filterButton(
    "category", category, {class: "category", title: `Show the segments flagged for this, or with a chance from ${percent(CATEGORY_FLOOR)}`},
    element("span", {}, outcomeLabel(category), element("span", {class: "muted"}, ` · ${counted(count, "segment")}`)),
    element("b", {}, estimate(expected)),
    bar(0, expected / most),
  ));
  $("categories").replaceChildren(...buttons);
}

function drawLine({order, words, errors}, line) {
  const total = words.at(-1);
  const left = order.slice(0, line).reduce((sum, segment) => sum + (segment.done ? 0 : segment.words), 0);
  const findingsBelow = order.slice(line).reduce((sum, segment) => sum + segment.findings.length, 0);
  const flagsBelow = order.slice(line).filter((segment) => segment.flagged).length;
  const leftOut = [flagsBelow && counted(flagsBelow, "flagged segment"), findingsBelow && counted(findingsBelow, "finding")].filter(Boolean);
  const ticks = order.filter((segment) => segment.done).length;
  const below = estimate(errors.at(-1) - errors[line]);
  $("words-left").textContent = number(left);
  $("words-left-label").textContent = `words left to read, of ${number(total)}`;
  $("errors-below").textContent = below;
  $("errors-below-label").textContent = "expected errors below the line";
  $("reading-summary").textContent =
    `Reading ${counted(line, "segment")} (${percent(words[line], total)} of the words) should find ` +
    `${percent(errors[line], errors.at(-1))} of the ${estimate(errors.at(-1))} expected errors.` +
    (leftOut.length ? ` That leaves out ${leftOut.join(" and ")}.` : "");
  $("reset-line").hidden = !($("part").value in state.lines);
  $("ticks").hidden = !ticks;
  $("tick-count").textContent = `${number(ticks)} ticked`;
  $("line").value = words[line];
  $("line").setAttribute("aria-valuetext", `${counted(left, "word")} left to read, ${below} expected errors below the line`);
  const x = (1000 * words[line]) / (total || 1);
  $("read-width").setAttribute("width", x);
  for (const end of ["x1", "x2"]) $("curve-line").setAttribute(end, x);
}
