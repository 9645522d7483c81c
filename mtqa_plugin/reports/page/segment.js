// One segment in the list.

const SOURCE = 0, TARGET = 1;

// The text cut at every edge of a mark, since marks overlap. Offsets count code points.
function markedText(text, marks) {
  if (!marks.length) return [text];
  const characters = [...text];
  const edges = [...new Set([0, characters.length, ...marks.flatMap((mark) => mark.span)])].sort((a, b) => a - b);
  return edges.slice(1).map((end, piece) => {
    const start = edges[piece];
    const words = characters.slice(start, end).join("");
    const over = marks.filter(({span}) => span[0] <= start && end <= span[1]);
    if (!over.length) return words;
    return element("mark", {class: over[0].type, title: over.map((mark) => mark.title).join("\n")}, words);
  });
}

function textBlock(segment, side, marks = []) {
  const part = run.parts[segment.part];
  const attributes = {class: `text ${side ? "target" : "source"}`, lang: part.languages[side], dir: part.directions[side]};
  return element("p", attributes, ...markedText(side ? segment.target : segment.source, marks));
}

function marksOf(segment, side) {
  return [
    ...segment.findings.map(({spans, message}) => ({span: spans[side], type: "finding", title: message})),
    ...segment.suspects.map(({spans, category}) => ({span: spans[side], type: "suspect", title: run.outcomes[category].label})),
  ].filter(({span}) => span[0] !== null && span[1] !== null);
}

function remarksOf(segment) {
  const findings = segment.findings.map(({kind, severity, message}) => element(
    "li", {}, element("span", {class: "badge finding", title: run.kinds[kind]}, `${kind} · ${severity}`), " ", message,
  ));
  const categories = new Set([state.category ?? [], segment.guesses].flat());
  const guesses = [...categories].map((category) => {
    const {label, calibrated} = run.outcomes[category];
    const text = `${label}${calibrated ? ` ${percent(chance(segment, category))}` : "?"}`;
    return element("li", {}, element("span", {class: "badge suspect"}, text));
  });
  return element("ul", {class: "remarks"}, ...findings, ...guesses);
}

function segmentRow(segment) {
  const part = run.parts[segment.part];
  const row = element(
    "li", {class: segment.flagged ? "segment flagged" : "segment", tabindex: -1},
    element("input", {type: "checkbox", tabindex: -1, title: "Read", "aria-label": `Segment ${segment.id} is read`, change: () => toggleDone(row)}),
    element(
      "button", {class: "risk", tabindex: -1, title: "Show details", "aria-expanded": false, click: () => toggleDetails(row)},
      segment.probabilities[ANY] ? percent(segment.risk) : "–", bar(0, segment.risk),
    ),
    element(
      "div", {class: "place", title: segment.line ? `${part.path}:${segment.line}` : part.path},
      element("bdi", {}, segment.id), segment.confirmed && element("span", {title: "Confirmed", role: "img"}, "✓"),
      run.parts.length > 1 && element("bdi", {}, `${part.name}, ${part.languages[TARGET]}`),
    ),
    textBlock(segment, SOURCE, marksOf(segment, SOURCE)),
    textBlock(segment, TARGET, marksOf(segment, TARGET)),
    remarksOf(segment),
  );
  row.segment = segment;
  return row;
}

function detailsOf(segment) {
  const probabilities = segment.probabilities.flatMap((permille, outcome) => {
    if (!permille) return [];
    const [mean, low, high] = permille.map((value) => value / 1000);
    const interval = element("span", {class: "muted", title: "95% interval"}, ` (${Math.round(low * 100)}–${percent(high)})`);
    return [element("span", {}, outcomeLabel(outcome)), bar(low, high), element("span", {}, percent(mean), interval)];
  });
  const captioned = (caption, ...body) => element("div", {}, element("h2", {}, caption), ...body);
  const neighbours = [["Before", segments[segment.index - 1]], ["After", segments[segment.index + 1]]]
    .filter(([, neighbour]) => neighbour?.part === segment.part)
    .map(([caption, neighbour]) => captioned(caption, textBlock(neighbour, SOURCE), textBlock(neighbour, TARGET)));
  return element(
    "div", {class: "more"},
    element("div", {class: "probabilities"}, ...probabilities),
    element(
      "div", {class: "context"}, segment.note && captioned("Note", segment.note), ...neighbours,
      element("p", {}, element("button", {click: () => copyTarget(segment)}, "Copy the translation")),
    ),
  );
}

function toggleDetails(row) {
  const open = row.querySelector(".more");
  if (open) open.remove();
  else row.append(detailsOf(row.segment));
  row.querySelector(".risk").setAttribute("aria-expanded", !open);
}

async function copyTarget(segment) {
  try {
    await navigator.clipboard.writeText(segment.target);
    $("toast").textContent = "Copied";
  } catch {
    $("toast").textContent = "The browser did not allow copying";
  }
  setTimeout(() => $("toast").replaceChildren(), 1500);
}
