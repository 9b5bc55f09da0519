// Each operation picks something as a user would, and gives its plan with what the checker should expect of it.
import { posix as path } from 'node:path';
import { parseEntryRef } from '../../src/core/edits/entry-ref';
import { excerptOf } from '../../src/core/edits/excerpt';
import { planFitToBudget } from '../../src/core/edits/fit/fit';
import { planMoveEntries } from '../../src/core/edits/move/move';
import {
  planMoveInstructions,
  planMoveToSkill,
  planReorderInstructions,
} from '../../src/core/edits/move/move-instruction';
import { planAdoptStore, planImportStore } from '../../src/core/edits/move/whole-store';
import { planPromote } from '../../src/core/edits/promote/promote';
import { planPrune } from '../../src/core/edits/prune/prune';
import { planChangeTopicType, planEditIndexText } from '../../src/core/edits/topics/change-topic';
import { planExtractToTopic } from '../../src/core/edits/topics/extract';
import { planAddToIndex } from '../../src/core/edits/topics/list-topics';
import { planMergeTopics } from '../../src/core/edits/topics/merge-topics';
import { planNewMemory } from '../../src/core/edits/topics/new-memory';
import { planRenameTopic } from '../../src/core/edits/topics/rename';
import { BOT_MEMORY, MEMORY, OLD_MEMORY, REPO, SENTENCE } from './generator';
import { uniqueWords } from './reading';

const INDEX = `${MEMORY}/MEMORY.md`;
const INSTRUCTIONS = [`${REPO}/CLAUDE.md`, `${REPO}/.claude/rules/api.md`];
const isIndex = (file) => file.endsWith('/MEMORY.md');
const keysOf = (statements) => statements.map(({ key }) => key);
const wordsIn = ({ files }, file) => uniqueWords(files[file] ?? '');
const filesIn = ({ view }, dir) => [...view.pages.keys()].filter((file) => file.startsWith(`${dir}/`));
export const topicsIn = (state, ...dirs) => dirs.flatMap((dir) => filesIn(state, dir)).filter((f) => !isIndex(f));
const blockOf = ({ view }, { file, lines }) =>
  view.statements.filter((one) => one.file === file && one.lines === lines);
const under = ({ view }, keys) =>
  view.statements.filter(({ parents }) => parents.some((parent) => parent.keys.some((key) => keys.includes(key))));

/** The words of a topic's index line: its title, and its hook up to the next link. */
function listingOf(state, file) {
  const { references, statements } = state.view;
  const links = references.filter((one) => isIndex(one.file) && one.kind === 'link');
  const isTitle = ({ owner, file: index }) => state.files[index].includes(`[${owner}`);
  const link = links.find((one) => one.to === file && isTitle(one));
  if (!link) return { title: [], indexText: [], all: [], nested: [] };
  const block = keysOf(
    blockOf(
      state,
      statements.find(({ key }) => key === link.owner),
    ),
  );
  const rest = block.slice(block.indexOf(link.owner) + 1);
  const next = rest.findIndex((key) => links.some(({ owner }) => owner === key));
  const indexText = next < 0 ? rest : rest.slice(0, next);
  return { title: [link.owner], indexText, all: [link.owner, ...indexText], nested: keysOf(under(state, block)) };
}

function chooseTopic(state, choose, dirs = [MEMORY, BOT_MEMORY], except = undefined) {
  const file = choose(topicsIn(state, ...dirs).filter((other) => other !== except));
  return {
    file,
    ref: parseEntryRef(state.snapshot, file),
    words: wordsIn(state, file),
    listing: listingOf(state, file),
  };
}

/** A note or an instruction that holds no index line, with its `own` words and those `nested` under it. */
function chooseBlock(state, choose, files, fits = undefined) {
  const titles = topicsIn(state, MEMORY, BOT_MEMORY).flatMap((file) => listingOf(state, file).title);
  const entryOf = (statement) => {
    const own = keysOf(blockOf(state, statement));
    return { ...statement, own, nested: keysOf(under(state, own)) };
  };
  const isEntry = ({ kind, file, lines }) =>
    files.includes(file) &&
    ['paragraph', 'item', 'row', 'fence', 'quote', 'heading'].includes(kind) &&
    !/^\uFEFF?# /.test(state.files[file].split('\n')[lines[0]]);
  const entries = state.view.statements
    .filter(isEntry)
    .map(entryOf)
    .filter((one) => one.key === one.own[0] && ![...one.own, ...one.nested].some((key) => titles.includes(key)))
    // What a lead-in introduces is picked on its own.
    .filter((one) => (one.kind !== 'paragraph' || one.nested.length === 0) && (fits?.(one) ?? true));
  const entry = choose(entries, ({ key }) => key);
  const ref = parseEntryRef(state.snapshot, `${entry.file}:${entry.lines[0] + 1}`);
  return { ...entry, ref, words: [...entry.own, ...entry.nested] };
}

/** A topic's index line or a note, as what moves when it is dragged. */
function chooseIndexEntry(state, choose) {
  if (choose(['topic', 'note']) === 'note') return chooseBlock(state, choose, [INDEX]);
  const topic = chooseTopic(state, choose, [MEMORY]);
  return { ...topic, key: topic.file, isTopic: true, words: [...topic.listing.all, ...topic.listing.nested] };
}

/** A row can't stay one away from its table. */
const rowsAmong = ({ view }, keys) =>
  keysOf(view.statements.filter((one) => one.kind === 'row' && keys.includes(one.key)));

/** Where the plan puts files, told by the words that a new file has. */
function arrivals(state, plan, files) {
  const added = plan.changes.filter((one) => one.before.kind === 'absent' && one.role !== 'archive');
  return files.flatMap((file) => {
    const word = wordsIn(state, file).at(-1);
    const found = word && added.find(({ after }) => Buffer.from(after.bytes).includes(word));
    return found ? [[file, found.path]] : [];
  });
}

/** The words that load because one of these statements imports their file. */
const importedBy = (state, keys) =>
  state.view.references
    .filter(({ kind, owner }) => kind === 'import' && keys.includes(owner))
    .flatMap(({ to }) => wordsIn(state, to));

export const OPERATIONS = {
  'prune a topic'(state, choose) {
    const { ref, words, listing } = chooseTopic(state, choose);
    return { plan: planPrune(state.snapshot, [ref]), removes: [...words, ...listing.all], entries: 1 };
  },

  'prune a note or an instruction'(state, choose) {
    const { ref, kind, own, words, key } = chooseBlock(state, choose, [INDEX, ...INSTRUCTIONS]);
    const removes = kind === 'item' ? own : words;
    return { plan: planPrune(state.snapshot, [ref]), removes, entries: 1, about: key };
  },

  'prune statements'(state, choose) {
    const file = choose([INDEX, ...INSTRUCTIONS, ...topicsIn(state, MEMORY)].filter((one) => state.files[one]));
    const source = state.files[file];
    const sentences = [...source.matchAll(SENTENCE)];
    const picked = [...new Set(choose([[1], [1, 2], [1, 2, 3]]).map(() => choose(sentences, ([text]) => text)))];
    const excerpts = picked.map(({ 0: text, index }) =>
      excerptOf(file, source, { from: index, to: index + text.length }),
    );
    const removes = picked.flatMap(([text]) => uniqueWords(text));
    return { plan: planPrune(state.snapshot, [], excerpts), removes, about: removes };
  },

  'promote a topic'(state, choose) {
    const { ref, words, listing } = chooseTopic(state, choose, [MEMORY]);
    const to = { kind: choose(['project', 'local', 'global']) };
    const plan = planPromote(state.snapshot, { ref, to }, []);
    const loads = uniqueWords(plan.added);
    if (plan.promotion.kept) return { plan, loads, mayGo: listing.all };
    const labels = state.view.statements.filter(({ key, kind }) => words.includes(key) && kind === 'frontmatter');
    // A single paragraph joins the instructions as an item.
    const reshapes = keysOf(state.view.statements.filter(({ kind }) => kind === 'paragraph'));
    return { plan, loads, moves: words, reshapes, mayGo: [...listing.all, ...keysOf(labels)], unlinks: true };
  },

  'promote a note'(state, choose) {
    const { ref, words, own, key } = chooseBlock(state, choose, [INDEX]);
    const plan = planPromote(state.snapshot, { ref, to: { kind: choose(['project', 'local', 'global']) } }, []);
    return { plan, moves: words, reshapes: own, loads: words, about: key };
  },

  'rename a topic'(state, choose) {
    const { ref, file, listing } = chooseTopic(state, choose);
    const name = choose(['A new title', 'new_name.md', '新しい名前']);
    const plan = planRenameTopic(state.snapshot, ref, name);
    const heading = uniqueWords(/^# Title.*/m.exec(state.files[file])?.[0] ?? '');
    return { plan, newPaths: [[file, plan.path]], mayGo: name.endsWith('.md') ? [] : [...listing.title, ...heading] };
  },

  'merge topics'(state, choose) {
    const dirs = [choose([MEMORY, BOT_MEMORY])];
    const into = chooseTopic(state, choose, dirs);
    const from = chooseTopic(state, choose, dirs, into.file);
    const fields = state.view.statements.filter(({ file, kind }) => file === from.file && kind === 'frontmatter');
    return {
      plan: planMergeTopics(state.snapshot, [into.ref, from.ref]),
      moves: [...from.words, ...from.listing.indexText, ...from.listing.nested],
      reshapes: [...keysOf(fields), ...from.listing.indexText],
      unloads: from.listing.nested,
      mayGo: from.listing.title,
      newPaths: [[from.file, into.file]],
    };
  },

  'reorder an index'(state, choose) {
    const [one, other] = [chooseIndexEntry(state, choose), chooseIndexEntry(state, choose)];
    const kind = choose(['top', 'end', 'before', 'onto']);
    const place = kind === 'top' || kind === 'end' ? kind : { kind, ref: other.ref };
    const plan = planMoveEntries(state.snapshot, [one.ref], MEMORY, place);
    return { plan, moves: one.words, reshapes: rowsAmong(state, one.words), about: [one.key, kind, other.key] };
  },

  'move to another store'(state, choose) {
    const { ref, words, file, isTopic, key } = chooseIndexEntry(state, choose);
    const plan = planMoveEntries(state.snapshot, [ref], BOT_MEMORY);
    const newPaths = arrivals(state, plan, isTopic ? [file] : []);
    const reaches = newPaths.map(([, to]) => to);
    return { plan, moves: words, reshapes: rowsAmong(state, words), unloads: words, newPaths, reaches, about: key };
  },

  'move an instruction'(state, choose) {
    const { ref, words, key } = chooseBlock(state, choose, INSTRUCTIONS);
    const to = choose([{ kind: 'local' }, { kind: 'global' }, { kind: 'rule', name: 'new', paths: ['src/**'] }]);
    const plan = planMoveInstructions(state.snapshot, [ref], to);
    return { plan, moves: words, loads: words, unloads: to.kind === 'rule' ? words : [], about: key };
  },

  'reorder instructions'(state, choose) {
    const one = chooseBlock(state, choose, INSTRUCTIONS);
    const other = chooseBlock(state, choose, [one.file], ({ key }) => !one.words.includes(key));
    const plan = planReorderInstructions(state.snapshot, [one.ref], other.ref);
    return { plan, moves: one.words, about: [one.key, other.key] };
  },

  'move into a skill'(state, choose) {
    const { ref, words, key } = chooseBlock(state, choose, INSTRUCTIONS);
    const plan = planMoveToSkill(state.snapshot, [ref], { name: 'fresh', description: 'When asked' });
    return { plan, moves: words, unloads: [...words, ...importedBy(state, words)], about: key };
  },

  'extract a note'(state, choose) {
    const { ref, words, kind, key, nested } = chooseBlock(state, choose, [INDEX], (one) => one.kind !== 'row');
    const plan = planExtractToTopic(state.snapshot, ref);
    const moves = kind === 'heading' ? nested : words;
    return { plan, moves, unloads: moves, reaches: [plan.path], about: key };
  },

  'fit an index'(state) {
    const words = keysOf(state.view.statements.filter(({ file, kind }) => file === INDEX && kind !== 'heading'));
    // A hook and the notes under it may go into their own topic.
    const listings = topicsIn(state, MEMORY).map((file) => listingOf(state, file));
    const indexTexts = listings.flatMap(({ all, nested }) => [...all, ...nested]);
    const leadIns = state.view.statements
      .flatMap(({ parents }) => parents.filter(({ kind }) => kind === 'lead-in'))
      .flatMap(({ keys }) => keys);
    return {
      plan: planFitToBudget(state.snapshot, MEMORY),
      moves: words,
      reshapes: [...indexTexts, ...leadIns],
      unloads: words,
    };
  },

  'change index text'(state, choose) {
    const { ref, file, listing } = chooseTopic(state, choose);
    return { plan: planEditIndexText(state.snapshot, ref, 'A new hook'), removes: listing.indexText, reaches: [file] };
  },

  'change a type'(state, choose) {
    return { plan: planChangeTopicType(state.snapshot, [chooseTopic(state, choose).ref], choose(['user', 'project'])) };
  },

  'add a memory'(state, choose) {
    const memory = { title: choose(['alpha', 'Use pnpm', '記録']), description: 'Fixes #34: so', type: 'feedback' };
    const plan = planNewMemory(state.snapshot, { ...memory, storeDir: choose([MEMORY, BOT_MEMORY]) });
    return { plan, reaches: [plan.path] };
  },

  'list a topic'({ snapshot }) {
    const file = `${MEMORY}/unlisted.md`;
    return { plan: planAddToIndex(snapshot, MEMORY, [file]), reaches: [file] };
  },

  'adopt a store'(state) {
    const plan = planAdoptStore(state.snapshot, OLD_MEMORY);
    const index = `${OLD_MEMORY}/MEMORY.md`;
    const newPaths = [...arrivals(state, plan, topicsIn(state, OLD_MEMORY)), [index, INDEX]];
    const title = uniqueWords(/^\uFEFF?# Memory.*/.exec(state.files[index])?.[0] ?? '');
    return { plan, newPaths, moves: wordsIn(state, index).slice(title.length), mayGo: title };
  },

  'import a store'(state) {
    const packed = filesIn(state, OLD_MEMORY).map((file) => ({
      name: path.relative(OLD_MEMORY, file),
      bytes: Buffer.from(state.files[file]),
      modified: 0,
    }));
    const plan = planImportStore(state.snapshot, MEMORY, packed);
    const loads = uniqueWords(state.files[`${OLD_MEMORY}/MEMORY.md`]?.replace(/^\uFEFF?# Memory.*/, '') ?? '');
    return { plan, loads };
  },
};
