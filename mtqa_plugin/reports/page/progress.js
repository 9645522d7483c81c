// What outlives the tab: the ticks, and the view of this job.

// A tick has a key of its own, so that two tabs never overwrite each other. Its value is [time, ...kinds of finding].
const TICK = "read:";
const VIEW = `view:${run.job}`;
const kindsOf = (segment) => [...new Set(segment.findings.map((finding) => finding.kind))];

function remember(key, value) {
  const kept = storage.set(key, value) || (forgetOldTicks() && storage.set(key, value));
  $("no-storage").hidden = kept;
}

// Makes room by dropping the older half of other jobs' ticks. False where there are none.
function forgetOldTicks() {
  const others = storage.keys(TICK).filter((key) => !segmentsByKey.has(key.slice(TICK.length)));
  const byAge = others.map((key) => [storage.get(key)?.[0], key]).sort((a, b) => a[0] - b[0]);
  for (const [, key] of byAge.slice(0, Math.ceil(byAge.length / 2))) storage.set(key, null);
  return others.length > 0;
}

// A finding that the reader has not seen takes the tick away.
function readTick(segment) {
  const tick = storage.get(TICK + segment.key);
  segment.done = Array.isArray(tick) && kindsOf(segment).every((kind) => tick.includes(kind));
}

function setTick(segment, done) {
  segment.done = done;
  remember(TICK + segment.key, done ? [Date.now(), ...kindsOf(segment)] : null);
}

function saveView() {
  const {category, kind, band, lines, place} = state;
  const menus = Object.fromEntries(MENUS.map((id) => [id, $(id).value]));
  remember(VIEW, {menus, filters: {category, kind, band}, lines, place: place?.key});
}

function restoreProgress() {
  for (const key of storage.keys(TICK)) {
    const segment = segmentsByKey.get(key.slice(TICK.length));
    if (segment) readTick(segment);
  }
  const view = storage.get(VIEW);
  if (!view) return;
  for (const id of MENUS) {
    if ([...$(id).options].some((option) => option.value === view.menus[id])) $(id).value = view.menus[id];
  }
  Object.assign(state, view.filters, {lines: view.lines, place: segmentsByKey.get(view.place) ?? null});
}

addEventListener("storage", ({key}) => {
  const segment = segmentsByKey.get(key?.replace(storage.prefix + TICK, ""));
  if (!segment) return;
  readTick(segment);
  drawProgress();
});
