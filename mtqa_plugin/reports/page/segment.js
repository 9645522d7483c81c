// One segment in the list.

const SOURCE = 0, TARGET = 1;
const FIXES_SHOWN = 3;
const LIKELY_FROM = 0.5;

const withHits = (text) => markedText(text, hitsIn(text, state.query));

function textBlock(segment, side, marks = []) {
  const part = run.parts[segment.part];
  const text = side ? segment.target : segment.source;
  const attributes = {class: `text ${side ? "target" : "source"}`, lang: part.languages[side], dir: part.directions[side]};
  const markers = segment.tags[side].filter(([start, end]) => start === end).map(([position, , label, faulty]) => ({
    position,
    node: element("bdi", {class: faulty ? "tag faulty" : "tag", dir: "ltr", title: faulty ? `${label} is at fault` : label}, label),
  }));
  return element("p", attributes, ...markedText(text, [...marks, ...hitsIn(text, state.query)], markers));
}

function marksOf(segment, side) {
  const suspects = side === TARGET ? segment.suspects : [];
  return [
    ...segment.findings.map(({spans, message}) => ({span: spans[side], type: "finding", title: message})),
    ...segment.tags[side].filter(([start, end]) => start < end).map(([start, end]) => ({span: [start, end], type: "finding"})),
    ...suspects.map(({span, category}) => ({span, type: "suspect", title: run.outcomes[category].label})),
  ].filter(({span}) => span[0] !== null && span[1] !== null);
}

function findingRemark({kind, severity, message, replacements}) {
  const fixes = replacements.filter((text) => text.trim()).slice(0, FIXES_SHOWN).map((text) => element(
    "button", {class: "fix", tabindex: -1, title: "Copy", click: () => copy(text)}, element("bdi", {}, text),
  ));
  return element(
    "li", {}, element("span", {class: "badge finding", title: run.kinds[kind]}, `${kind} · ${severity}`), " ", ...withHits(message),
    fixes.length && element("span", {class: "fixes"}, " → write ", ...fixes),
  );
}

function guessBadge(segment, outcome, label = run.outcomes[outcome].label) {
  const size = run.outcomes[outcome].calibrated ? ` ${percent(chance(segment, outcome))}` : "?";
  return element("span", {class: "badge suspect"}, label + size);
}

// Why the segment is flagged: its findings, then what the model expects and near which words.
function remarksOf(segment) {
  const characters = [...segment.target];
  const guesses = [...new Set([state.category ?? [], segment.guesses].flat())].map((category) => {
    const near = segment.suspects
      .filter((suspect) => suspect.category === category && suspect.span[0] < suspect.span[1])
      .map(({span}) => `“\u2068${characters.slice(...span).join("")}\u2069”`);
    return element("li", {}, guessBadge(segment, category), near.length && ` near ${[...new Set(near)].join(", ")}`);
  });
  const verdict = `${segment.risk >= LIKELY_FROM ? "Likely" : "Possible"} error`;
  const unexplained = segment.flagged && segment.gravity < 0 && !segment.guesses.length;
  return element(
    "ul", {class: "remarks"},
    segment.untranslated && !segment.findings.length && element("li", {}, element("span", {class: "badge finding"}, "not translated")),
    ...segment.findings.map(findingRemark),
    unexplained && element("li", {}, guessBadge(segment, ANY, verdict), " no word stands out: read it against the source"),
    segment.doubted && chance(segment, MAJOR) >= LIKELY_FROM && element("li", {}, guessBadge(segment, MAJOR)),
    ...guesses,
  );
}

function segmentRow(segment) {
  const part = run.parts[segment.part];
  const path = segment.member ? `${part.path}/${segment.member}` : part.path;
  const name = segment.member ? segment.member.split("/").at(-1) : part.name;
  const row = element(
    "li", {class: segment.flagged ? "segment flagged" : "segment", tabindex: -1},
    element("input", {type: "checkbox", tabindex: -1, title: "Read", "aria-label": `Segment ${segment.id} is read`, change: () => toggleDone(row)}),
    element(
      "button", {class: "risk", tabindex: -1, title: "Show details", "aria-expanded": false, click: () => toggleDetails(row)},
      segment.probabilities[ANY] ? percent(segment.risk) : "–", bar(0, segment.risk),
    ),
    element(
      "div", {class: "place", title: segment.line ? `${path}:${segment.line}` : path},
      element("bdi", {}, ...withHits(segment.id)), segment.confirmed && element("span", {title: "Confirmed", role: "img"}, "✓"),
      (run.parts.length > 1 || segment.member !== "") && element("bdi", {}, `${name}, ${part.languages[TARGET]}`),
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
      element("p", {}, element("button", {click: () => copy(segment.target)}, "Copy the translation")),
    ),
  );
}

function toggleDetails(row) {
  const open = row.querySelector(".more");
  if (open) open.remove();
  else row.append(detailsOf(row.segment));
  row.querySelector(".risk").setAttribute("aria-expanded", !open);
}
