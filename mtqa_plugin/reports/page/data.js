// The segments, and what can be worked out from them without touching the page.

const run = JSON.parse($("run").textContent);
const ANY = 0, MAJOR = 1;
const CATEGORIES = run.outcomes.map((_, outcome) => outcome).slice(2);
const RISK_BANDS = 10;
const CATEGORY_FLOOR = 0.2;

// The order of the fields is that of row_of in review_page.py.
function segmentOf(row, index) {
  const [
    part, key, id, line, source, target, words, perWord, flagged, note, confirmed, untranslated,
    doubted, probabilities, suspects, findings, tags, member,
  ] = row;
  const segment = {
    index, part, key, id, line, source, target, words, perWord, note, confirmed, untranslated, probabilities, tags, member,
    doubted: doubted.length > 0,
    suspects: suspects.map(([start, end, category]) => ({span: [start, end], category})),
    findings: findings.map(([spans, kind, severity, message, replacements]) => ({spans, kind, severity, message, replacements})),
    guesses: [...new Set([...doubted, ...suspects.map((mark) => mark[2])])].filter((outcome) => CATEGORIES.includes(outcome)),
    gravity: Math.max(-1, ...findings.map(([, , severity, , , folded]) => (folded ? -1 : run.severities.indexOf(severity)))),
    rank: 0,
    done: false,
    searchText: null,
  };
  segment.flagged = Boolean(flagged) || segment.gravity >= 0;
  segment.risk = chance(segment, ANY);
  return segment;
}

function chance(segment, outcome) {
  return (segment.probabilities[outcome]?.[0] ?? 0) / 1000;
}

// A category's filter reaches beyond the flags, so that it also serves a reader who hunts for that one error.
function inCategory(segment, category) {
  return segment.guesses.includes(category) || chance(segment, category) >= CATEGORY_FLOOR;
}

const segments = readRows().map(segmentOf);

// Real files repeat ids, with the same text too.
const segmentsByKey = new Map();
for (const alike of Map.groupBy(segments, (segment) => `${segment.part} ${segment.id}`).values()) {
  alike.forEach((segment, repeat) => segmentsByKey.set(segment.key += repeat ? `.${repeat}` : "", segment));
}

// After the rest come the segments that a person has approved, then those with nothing to read.
const lateness = (segment) => (segment.flagged ? 0 : segment.untranslated ? 2 : segment.confirmed);
const mostPerWord = (a, b) => b.gravity - a.gravity || lateness(a) - lateness(b) || b.perWord - a.perWord;
const READING_ORDERS = {worth: mostPerWord, flags: (a, b) => b.flagged - a.flagged || mostPerWord(a, b)};

// The segments of one file or of all in reading order; words[n] and errors[n] are sums over the first n.
function readingPlan(part, readingOrder) {
  const order = segments.filter((segment) => part === null || segment.part === part).sort(READING_ORDERS[readingOrder]);
  const words = [0], errors = [0];
  order.forEach((segment, rank) => {
    segment.rank = rank;
    words.push(words[rank] + segment.words);
    errors.push(errors[rank] + segment.risk);
  });
  const plan = {order, words, errors};
  // The line starts after as many words as are flagged, and below every finding that flags.
  const flaggedWords = order.reduce((sum, segment) => sum + (segment.flagged ? segment.words : 0), 0);
  plan.firstLine = Math.max(segmentsWithin(plan, flaggedWords), order.findLastIndex((segment) => segment.gravity >= 0) + 1);
  return plan;
}

// The fewest segments of the plan that come closest to this many words.
function segmentsWithin(plan, words) {
  const enough = plan.words.findIndex((sum) => sum >= Math.min(words, plan.words.at(-1)));
  return enough > 0 && plan.words[enough] - words >= words - plan.words[enough - 1] ? enough - 1 : enough;
}

function bandOf(segment) {
  return Math.min(Math.floor(Math.round(segment.risk * 100) / (100 / RISK_BANDS)), RISK_BANDS - 1);
}

function contains(segment, query) {
  segment.searchText ??= fold(
    [segment.id, segment.source, segment.target, segment.note, ...segment.findings.map((f) => f.message)].join("\0"),
  );
  return segment.searchText.search(query) >= 0;
}

const outcomeLabel = (outcome) => run.outcomes[outcome].label + (run.outcomes[outcome].calibrated ? "" : " *");
