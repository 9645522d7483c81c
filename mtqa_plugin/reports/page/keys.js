// The keyboard.

const PAGE_KEYS = {
  "j": (row) => step(row, 1),
  "k": (row) => step(row, -1),
  "/": () => $("search").focus({preventScroll: true}),
  "?": () => $("keys").showModal(),
  "Escape": clearFilters,
};
const ROW_KEYS = {
  "ArrowDown": PAGE_KEYS.j,
  "ArrowUp": PAGE_KEYS.k,
  "Enter": toggleDetails,
  "x": (row) => { toggleDone(row); step(row, 1); },
  "c": (row) => copy(row.segment.target),
  "l": (row) => keepingPlace(() => setLine(row.segment.rank + 1)),
};
const toFirstHit = () => state.rows[0]?.focus();
const SEARCH_KEYS = {"Enter": toFirstHit, "ArrowDown": toFirstHit, "Escape": clearFilters};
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
