"use strict";
// The segments, and what can be worked out from them without touching the page.

const run = JSON.parse(document.getElementById("run").textContent);
const ANY = 0;
const CATEGORIES = run.outcomes.map((_, outcome) => outcome).slice(2);
const RISK_BANDS = 10;
const CATEGORY_FLOOR = 0.2;

// The order of the fields is that of row_of in review_page.py.
function segmentOf(row, index) {
  const [part, id, line, source, target, words, flagged, note, confirmed, doubted, probabilities, suspects, findings] = row;
  const spans = (mark) => [mark.slice(0, 2), mark.slice(2, 4)];
  const segment = {
    index, part, id, line, source, target, words, note, confirmed, probabilities,
    flagged: Boolean(flagged || findings.length),
    suspects: suspects.map((mark) => ({spans: spans(mark), category: mark[4]})),
    findings: findings.map((mark) => ({spans: spans(mark), kind: mark[4], severity: mark[5], message: mark[6]})),
    guesses: [...new Set([...doubted, ...suspects.map((mark) => mark[4])])],
    gravity: Math.max(-1, ...findings.map((mark) => run.severities.indexOf(mark[5]))),
    rank: 0,
    searchText: null,
  };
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

const segments = [...document.querySelectorAll("script.rows")]
  .flatMap((block) => {
    block.remove();
    return JSON.parse(block.textContent);
  })
  .map(segmentOf);

const byPriority = [...segments].sort((a, b) => b.flagged - a.flagged || b.gravity - a.gravity || b.risk - a.risk);

function bandOf(segment) {
  return Math.min(Math.floor(Math.round(segment.risk * 100) / (100 / RISK_BANDS)), RISK_BANDS - 1);
}

// The segments of one file or of all in reading order; words[n] and errors[n] are sums over the first n.
function readingPlan(part) {
  const order = part === null ? byPriority : byPriority.filter((segment) => segment.part === part);
  const words = [0], errors = [0];
  order.forEach((segment, rank) => {
    segment.rank = rank;
    words.push(words[rank] + segment.words);
    errors.push(errors[rank] + segment.risk);
  });
  return {order, words, errors, flagged: order.filter((segment) => segment.flagged).length};
}

// How many segments of the plan come closest to this many words.
function segmentsWithin(plan, words) {
  if (words <= 0) return 0;
  const over = plan.words.findIndex((sum) => sum > words);
  if (over < 0) return plan.order.length;
  return plan.words[over] - words < words - plan.words[over - 1] ? over : over - 1;
}

// Search ignores case and accents, so that "cerpadlo" finds "Čerpadlo".
function fold(text) {
  return text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/\s+/g, " ");
}

function contains(segment, foldedQuery) {
  segment.searchText ??= fold(
    [segment.id, segment.source, segment.target, segment.note, ...segment.findings.map((f) => f.message)].join("\0"),
  );
  return segment.searchText.includes(foldedQuery);
}

// Browsers may refuse storage to a local file; the page then works without a memory.
const memory = {
  get(key) {
    try { return JSON.parse(localStorage.getItem(`mtqa:${key}`)); } catch { return null; }
  },
  set(key, value) {
    try { localStorage.setItem(`mtqa:${key}`, JSON.stringify(value)); } catch { /* See above. */ }
  },
};
