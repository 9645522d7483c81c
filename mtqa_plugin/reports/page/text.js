// Searching and marking text, for any page. Offsets count code points.

// Accents, the vowel points of Hebrew and Arabic, and what cannot be seen. Indic vowel signs and
// Japanese voicing marks make another word, so they stay.
const UNTYPED = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed]|\p{Cf}/gu;
// What Unicode does not take apart, and what people type in its place.
const TYPED_AS = {
  ł: "l", đ: "d", ð: "d", ø: "o", ħ: "h", ŧ: "t", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ",
  "\u0671": "\u0627", "\u0649": "\u064a", "\u06cc": "\u064a", "\u06a9": "\u0643",
  "‘": "'", "’": "'", "‚": "'", "“": '"', "”": '"', "„": '"', "\u2010": "-", "–": "-",
};
const TYPED_OTHERWISE = new RegExp(`[${Object.keys(TYPED_AS).join("")}]`, "g");

// Text as someone in a hurry types it: "lodz" for "Łódź". Each character folds on its own.
function fold(text) {
  return text.normalize("NFKD").toLowerCase().replace(UNTYPED, "").replace(TYPED_OTHERWISE, (letter) => TYPED_AS[letter]);
}

// A pattern to look for in folded text, or null for an empty search.
function queryOf(typed) {
  const words = fold(typed).trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return words ? new RegExp(words.replace(/\s+/g, "\\s+"), "g") : null;
}

// A mark for each place where the query occurs.
function hitsIn(text, query) {
  if (!query || fold(text).search(query) < 0) return [];
  const folded = [...text].map(fold);
  const origins = folded.flatMap((piece, position) => Array(piece.length).fill(position));
  return [...folded.join("").matchAll(query)].map(({index, 0: found}) => {
    let end = origins[index + found.length - 1] + 1;
    while (folded[end] === "") end += 1;
    return {span: [origins[index], end], type: "hit"};
  });
}

// The text as nodes, cut at every edge of a mark, since marks overlap.
// A mark is {span, type, title}; an insert is {position, node}, such as the marker of a tag.
function markedText(text, marks, inserts = []) {
  if (!marks.length && !inserts.length) return [text];
  const characters = [...text];
  const insertsAt = Map.groupBy(inserts, (insert) => insert.position);
  const edges = [...new Set([0, characters.length, ...insertsAt.keys(), ...marks.flatMap((mark) => mark.span)])].sort((a, b) => a - b);
  return edges.flatMap((start, piece) => {
    const nodes = (insertsAt.get(start) ?? []).map((insert) => insert.node);
    const end = edges[piece + 1] ?? start;
    const words = characters.slice(start, end).join("");
    const over = marks.filter(({span}) => span[0] <= start && end <= span[1]);
    if (!words || !over.length) return [...nodes, words];
    const types = [...new Set(over.map((mark) => mark.type))].join(" ");
    return [...nodes, element("mark", {class: types, title: over.flatMap((mark) => mark.title ?? []).join("\n")}, words)];
  });
}
