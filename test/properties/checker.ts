// Holds the files before and after an edit against the four rules: text, references, reach and report.
import { estimateTokens } from '../../src/core/base/tokens';
import { readMarkdown, resolve, storeOf, uniqueWords } from './reading';

/** Most files are the same before and after an edit. */
const readings = new Map();

function read(text, keysOf) {
  const key = `${keysOf.name} ${text}`;
  if (readings.size > 2000) readings.clear();
  if (!readings.has(key)) readings.set(key, readMarkdown(text, keysOf));
  return readings.get(key);
}

/**
 * What the checker knows of one moment. `files` are the user's Markdown by absolute path, without the archive, and
 * `context` is the loader's answer for them.
 */
export function viewOf(files, context, keysOf = uniqueWords) {
  const pages = new Map(Object.entries(files).map(([file, text]) => [file, read(text, keysOf)]));
  const place = { pages, home: context.setup.machine.home, root: context.setup.project.root };
  const statements = [...pages].flatMap(([file, page]) => page.statements.map((one) => ({ ...one, file })));
  const references = [...pages].flatMap(([file, page]) =>
    page.references.map((one) => ({ ...one, file, to: resolve(place, file, one) })),
  );
  const loadedKeys = ({ text }) => read(`\n${text}`, keysOf).statements.map(({ key }) => key);
  const loads = new Map([
    ...context.onDemand.flatMap(({ file, trigger }) =>
      loadedKeys(file).map((key) => [key, JSON.stringify([trigger.folder, trigger.scope?.patterns])]),
    ),
    ...context.startup.flatMap((file) => loadedKeys(file).map((key) => [key, 'at start'])),
  ]);
  const tokens = context.startup.reduce((sum, { text }) => sum + estimateTokens(text), 0);
  const loadedFiles = new Set(context.startup.map(({ path }) => path));
  return { files, pages, statements, references, loads, loadedFiles, tokens };
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

const shown = (parents) => parents.map(({ keys }) => keys[0]).join(' > ') || 'nothing';
const isSame = (a, b) => a.keys.some((key) => b.keys.includes(key));
const areSame = (a, b) => a.length === b.length && a.every((parent, at) => isSame(parent, b[at]));

const introducingKeys = ({ statements }) =>
  new Set(statements.flatMap(({ parents }) => parents.flatMap(({ kind, keys }) => (kind === 'item' ? [] : keys))));

/** Rule 1. */
function textFaults(before, after, { removes, mayGo, moves, reshapes, newPaths }) {
  const faults = [];
  const left = groupBy(after.statements, ({ key }) => key);
  const isLeaving = (key) => removes.has(key) || mayGo.has(key) || moves.has(key);
  // A heading, a lead-in or a table's head is judged by the statements under it.
  const introducing = introducingKeys(before);
  const isOptional = (parent) => parent.keys.every(isLeaving);
  const isInPlace = (one, now) => {
    const stayed = one.parents.filter((parent) => !isOptional(parent) || now.parents.some((p) => isSame(p, parent)));
    return now.file === (newPaths.get(one.file) ?? one.file) && now.kind === one.kind && areSame(stayed, now.parents);
  };

  for (const one of before.statements) {
    const { key, kind, parents } = one;
    const found = left.get(key) ?? [];
    if (removes.has(key) || mayGo.has(key)) continue;
    if (found.length === 0) {
      if (!introducing.has(key)) faults.push(`lost: ${key}`);
    } else if (moves.has(key)) {
      const along = parents.filter(({ keys }) => keys.every((other) => moves.has(other)));
      const isWhole = (now) => now.kind === kind && along.every((p) => now.parents.some((other) => isSame(p, other)));
      if (!reshapes.has(key) && !found.some(isWhole)) faults.push(`arrived changed: ${key}, now a ${found[0].kind}`);
    } else if (!introducing.has(key)) {
      const at = found.findIndex((now) => isInPlace(one, now));
      const [now] = found.splice(Math.max(at, 0), 1);
      const places = `from ${kind} under ${shown(parents)} to ${now.kind} under ${shown(now.parents)}`;
      if (at < 0) faults.push(`displaced: ${key}, ${places}`);
    }
  }
  const countIn = ({ statements }, key) => statements.filter((one) => one.key === key).length;
  const stayed = [...removes].filter((key) => countIn(after, key) >= Math.max(1, countIn(before, key)));
  return [...faults, ...stayed.map((key) => `not removed: ${key}`)];
}

/** Rule 2. A reference may only become plain text where its file is gone, in another store, or now holds it. */
function referenceFaults(before, after, { removes, mayGo, newPaths, unlinks }) {
  const faults = [];
  const places = groupBy(after.statements, ({ key }) => key);
  const owned = groupBy(after.references, ({ owner }) => owner);
  for (const { owner, kind, target, to } of before.references) {
    if (!to || !places.has(owner) || removes.has(owner) || mayGo.has(owner)) continue;
    const wanted = newPaths.get(to) ?? to;
    const now = owned.get(owner) ?? [];
    if (now.some((one) => one.to === wanted)) continue;
    const old = before.references.filter((one) => one.owner === owner).map((one) => newPaths.get(one.to) ?? one.to);
    const other = now.find((one) => one.to && !old.includes(one.to));
    const isApart = ({ file }) => file === wanted || storeOf(after.pages, file) !== storeOf(after.pages, wanted);
    const isMoved = wanted !== to || !before.statements.some(isIn(owner, places.get(owner).at(-1).file));
    const mayBePlain = unlinks || !after.pages.has(wanted) || (isMoved && places.get(owner).some(isApart));
    if (other && kind !== 'name') faults.push(`leads elsewhere: ${owner} ${target}, now ${other.target}`);
    else if (!mayBePlain) faults.push(`no longer leads there: ${owner} ${kind} ${target}`);
  }
  const dangling = (view) => view.references.filter(({ kind, to }) => !to && kind !== 'name');
  const known = new Set(before.references.filter(({ to }) => to).map(({ owner }) => owner));
  const broken = dangling(after).filter(
    ({ owner }) => known.has(owner) && !dangling(before).some((one) => one.owner === owner),
  );
  return [...faults, ...broken.map(({ owner, target }) => `dangles: ${owner} ${target}`)];
}

const isIn = (key, file) => (one) => one.key === key && one.file === file;

/** The topics that Claude can get to from the part of an index that it reads, through any number of others. */
function reached(view) {
  const files = new Set([...view.pages.keys()].filter((file) => file.endsWith('/MEMORY.md')));
  const isPastCut = ({ file, owner }) =>
    file.endsWith('/MEMORY.md') && view.loadedFiles.has(file) && owner !== undefined && !view.loads.has(owner);
  const from = groupBy(view.references, ({ file }) => file);
  for (const file of files) {
    for (const one of from.get(file) ?? []) {
      if (one.to && !isPastCut(one) && storeOf(view.pages, one.to) === storeOf(view.pages, file)) files.add(one.to);
    }
  }
  return files;
}

/** Rule 3. */
function reachFaults(before, after, { removes, mayGo, unloads, loads, reaches, newPaths }) {
  const present = new Set(after.statements.map(({ key }) => key));
  const introducing = introducingKeys(before);
  const hidden = [...before.loads]
    .filter(([key]) => present.has(key) && !removes.has(key) && !mayGo.has(key) && !unloads.has(key))
    .filter(([key, when]) => ![when, 'at start'].includes(after.loads.get(key)) && !introducing.has(key));
  const now = reached(after);
  const wanted = [...reached(before)].map((file) => newPaths.get(file) ?? file);
  return [
    ...hidden.map(([key]) => `no longer loads: ${key}`),
    ...[...loads].filter((key) => !after.loads.has(key)).map((key) => `doesn't load: ${key}`),
    ...[...wanted, ...reaches].filter((file) => after.pages.has(file) && !now.has(file)).map((f) => `unreached: ${f}`),
  ];
}

/** Rule 4. */
function reportFaults(before, after, { entries }, report) {
  const saved = before.tokens - after.tokens;
  return [
    ...(report.tokensSaved === saved ? [] : [`wrong saving: ${report.tokensSaved}, not ${saved}`]),
    ...(entries === undefined || report.entries === entries ? [] : [`wrong count: ${report.entries}, not ${entries}`]),
  ];
}

/** Flaws that no file had before, and changed line ends or byte order marks. */
function readingFaults(before, after) {
  const old = new Set([...before.pages.values()].flatMap(({ flaws }) => flaws));
  const flaws = [...after.pages.values()].flatMap((page) => page.flaws).filter((flaw) => !old.has(flaw));
  const styleOf = (text) => [text.startsWith('\uFEFF'), text.includes('\r\n'), /(?<!\r)\n/.test(text)].join();
  const restyled = Object.keys(before.files).filter((file) => {
    const texts = [before.files[file], after.files[file]];
    return texts.every((text) => text?.includes('\n')) && styleOf(texts[0]) !== styleOf(texts[1]);
  });
  return [...flaws, ...restyled.map((file) => `other line ends: ${file}`)];
}

/**
 * What an edit did that it shouldn't have, as sentences. `picked` says what the user asked for, by statements' keys:
 * - `removes` must go, `mayGo` may go or change, and `moves` must stand somewhere, in another form only if in `reshapes`;
 * - `loads` must load, `unloads` may stop loading, and the files in `reaches` must be reached from an index;
 * - `newPaths` maps moved files, `unlinks` lets any link become text, and `entries` is the count for the report.
 */
export function faultsOf(before, after, picked, report = undefined) {
  const lists = ['removes', 'mayGo', 'moves', 'reshapes', 'loads', 'unloads', 'reaches'];
  const wish = {
    ...picked,
    ...Object.fromEntries(lists.map((name) => [name, new Set(picked[name])])),
    newPaths: new Map(picked.newPaths),
  };
  return [
    ...textFaults(before, after, wish),
    ...referenceFaults(before, after, wish),
    ...reachFaults(before, after, wish),
    ...(report ? reportFaults(before, after, wish, report) : []),
    ...readingFaults(before, after),
  ];
}

const placeOf = ({ file, kind, parents }) => `${file} ${kind} ${shown(parents)}`;

/**
 * What taking back the edit from `older` to `newer` did wrong, where `before` is `newer` with someone else's changes.
 * Each statement that they wrote stays where it is, and each that the edit removed returns.
 */
export function faultsOfTakingBack({ older, newer }, before, after, report) {
  const [was, ours, now, left] = [older, newer, before, after].map((view) => groupBy(view.statements, (s) => s.key));
  const count = (groups, key) => groups.get(key)?.length ?? 0;
  const isOurs = (key) => (was.get(key) ?? []).map(placeOf).join() !== (ours.get(key) ?? []).map(placeOf).join();
  const isKept = (one) =>
    (left.get(one.key) ?? []).some(
      (s) => s.file === one.file && s.kind === one.kind && areSame(one.parents, s.parents),
    );
  const isNew = (key) => /^w\d+w$/.test(key) && !was.has(key) && !ours.has(key);
  const isCopy = ({ key, parents }) => count(now, key) > count(ours, key) && isNew(parents.at(-1)?.keys[0]);
  const isTheirs = (one) => isNew(one.key) || isCopy(one);
  const harmed = before.statements.filter((one) => (isTheirs(one) || !isOurs(one.key)) && !isKept(one));
  // A copy of a line of ours is theirs, unless it puts back what we removed.
  const isBesideOurs = ({ key, file }) => ours.get(key)?.some((one) => one.file === file);
  const copies = (key) => (now.get(key) ?? []).filter(isBesideOurs).length - count(ours, key);
  const missing = [...was.keys()].filter((key) => count(left, key) < 1 + Math.max(0, copies(key)));
  const hidden = [...before.loads.keys()].filter((key) => isNew(key) && left.has(key) && !after.loads.has(key));
  return [
    ...harmed.map(({ key }) => `${left.has(key) ? 'displaced' : 'lost'}: ${key}`),
    ...missing.map((key) => `missing: ${key}`),
    ...hidden.map((key) => `no longer loads: ${key}`),
    ...reportFaults(before, after, {}, report),
  ];
}
