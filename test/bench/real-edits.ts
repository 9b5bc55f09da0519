// `npx tsx test/bench/real-edits.ts FOLDER…` plans a prune of every entry, and every finding's first fix, in
// repositories that commit their memory. It writes nothing there. The check of each plan shares no code with the
// validation: it counts the words under each heading before and after.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CHECK_NAMES } from '../../src/core/checks/checks';
import { filesToCheck } from '../../src/core/checks/claims/files-to-check';
import { planFixEdit } from '../../src/core/checks/shared/plan-fix';
import { isEdit } from '../../src/core/checks/shared/report';
import { blockEntryRef } from '../../src/core/edits/entry-ref';
import { projectFolderName } from '../../src/core/loading/project';
import { allBlocks } from '../../src/core/markdown/blocks';
import { isEntryBlock, textWithoutChildren, unwrapTitleSection } from '../../src/core/markdown/outline';
import { takeSnapshot } from '../../src/core/model/snapshot';
import { flattenIndexItems } from '../../src/core/model/stores/index-items';
import { changesToUserFiles, contentAsText, unifiedDiff } from '../../src/core/plan/diff';
import { Refusal } from '../../src/core/plan/plan';
import { describeQuestion } from '../../src/core/plan/questions';
import { checkProject } from '../../src/host/checks/check-project';
import { createRealMachine } from '../../src/host/machine/machine';
import { findStartLocation } from '../../src/host/machine/start';
import { createDiskCache } from '../../src/host/state/cache';
import { createWriteContext } from '../../src/host/state/write-context';

/** Without a list's numbers and a link's markup. */
const wordsOf = (text: string) =>
  text
    .replace(/^\s*\d+[.)] |\]\([^()\n]*\)|[\w./-]*\/(?=[\w-]+\.md)|\.md\b/gm, ' ')
    .match(/[a-zA-Z\d]+|[^\P{L}a-zA-Z]+/gu) ?? [];

/** Each word of a text with its heading. Headings, lead-ins and table heads are no statements, and are left out. */
function placedWords(
  text: string,
  isStatement = (line, next) => !/^\s*\|[\s:|-]+$/.test(next) && !/[:：]\**$|^\*\*[^*]+\*\*$/.test(line),
) {
  let [heading, isCode] = ['', false];
  const lines = text.split(/\r?\n/).map((line) => line.trimEnd());
  return lines.flatMap((line, at) => {
    if (/^\s*```/.test(line)) isCode = !isCode;
    else if (!isCode && /^#+ /.test(line)) heading = wordsOf(line).slice(0, 1).join();
    else if (isStatement(line, lines[at + 1] ?? '')) return wordsOf(line).map((word) => [heading, word]);
    return [];
  });
}

function take(counts: Map<string, number>, key: string) {
  const left = counts.get(key) ?? 0;
  counts.set(key, left - 1);
  return left > 0;
}

const countsOf = (keys: string[]) => keys.reduce((all, key) => all.set(key, (all.get(key) ?? 0) + 1), new Map());

/** The words that a plan takes from their heading although they aren't in the `picked` text. */
function unpickedWords(plan, picked: string, pickedFiles: string[]) {
  const allowed = countsOf(wordsOf(picked));
  return changesToUserFiles(plan)
    .filter((change) => change.path.endsWith('.md') && !pickedFiles.includes(change.path))
    .flatMap(({ before, after }) => {
      const left = countsOf(placedWords(contentAsText(after), () => true).map(String));
      return placedWords(contentAsText(before)).filter((one) => !take(left, String(one)) && !take(allowed, one[1]));
    });
}

/** A fix that moves text between files must leave every word in one of them. */
function wordsLostInMove(plan) {
  const wordsIn = (side) => changesToUserFiles(plan).flatMap((change) => placedWords(contentAsText(change[side])));
  const left = new Map<string, number>();
  for (const [, word] of wordsIn('after')) left.set(word, (left.get(word) ?? 0) + 1);
  return wordsIn('before').filter(([, word]) => !take(left, word));
}

function harmedWords(snapshot, docs, edit, plan) {
  if (edit.kind !== 'prune' && edit.kind !== 'replace') return wordsLostInMove(plan);
  const picked = pickedBy(snapshot, docs, edit);
  return unpickedWords(plan, picked.text, picked.files);
}

function pickedBy(snapshot, docs, edit) {
  const topics = (edit.refs ?? []).filter(({ kind }) => kind === 'topic').map((ref) => ref.path);
  const lines = snapshot.stores.flatMap(({ store }) =>
    flattenIndexItems(store?.index?.items ?? []).flatMap(({ block, listings }) =>
      listings
        .filter(({ link }) => topics.includes(link.path))
        .map(({ from, to }) =>
          listings.length > 1
            ? store.index.outline.source.slice(from, to)
            : textWithoutChildren(store.index.outline, block),
        ),
    ),
  );
  const blocks = (edit.refs ?? [])
    .filter(({ kind }) => kind === 'block')
    .map((ref) => {
      const { outline } = docs.find((doc) => doc.path === ref.path);
      const block = allBlocks(outline.blocks).findLast(({ start }) => start === ref.line);
      return block.kind === 'item' ? textWithoutChildren(outline, block) : ref.text;
    });
  const parts = [...(edit.excerpts ?? []), ...(edit.replacements ?? [])].map(({ lines: own, from, to }) =>
    // A label goes with the last sentence that it speaks for.
    own.slice(from - (/[^.]*[:：]\**\s*$/.exec(own.slice(0, from))?.[0].length ?? 0), to),
  );
  return {
    text: [...lines, ...blocks, ...parts].join('\n'),
    files: topics.map((one) => snapshot.setup.machine.disk.realPath(one)),
  };
}

function everyEntry(docs) {
  return docs.flatMap((doc) => {
    if (doc.kind === 'topic') return [{ kind: 'topic', path: doc.path, storeDir: doc.store.dir }];
    const lines = new Set(
      flattenIndexItems(doc.store?.index?.items ?? []).flatMap(({ block, listings }) =>
        listings.length > 0 ? block : [],
      ),
    );
    return allBlocks(unwrapTitleSection(doc.outline.blocks, (block) => block))
      .filter((block) => isEntryBlock(block) && !lines.has(block))
      .map((block) => blockEntryRef(doc.path, doc.outline, block));
  });
}

async function tryRepository(repo: string, home: string) {
  const committed = path.join(repo, '.claude/memory');
  if (fs.existsSync(committed)) {
    fs.cpSync(committed, path.join(home, '.claude/projects', projectFolderName(repo), 'memory'), { recursive: true });
  }
  const machine = createRealMachine(
    { PATH: process.env.PATH, HOME: home, MEMORY_LENS_MANAGED_DIR: path.join(home, 'managed') },
    home,
  );
  const snapshot = takeSnapshot(machine, await findStartLocation(machine, repo), () => true);
  const docs = filesToCheck(snapshot);
  const options = {
    cache: createDiskCache(createWriteContext(machine, () => {})),
    signal: undefined,
    mayRunGit: true,
    wantsAllHints: true,
    progress() {},
  };
  const { findings } = await checkProject(snapshot, CHECK_NAMES, options);
  // The committed store is in the snapshot twice, as itself and as the copy that loads. Each entry counts once.
  const isCounted = (one) => !one.path.startsWith(committed + path.sep);
  const prunes = everyEntry(docs.filter(isCounted)).map((ref) => ({ kind: 'prune', refs: [ref], excerpts: [] }));
  const fixes = findings
    .filter(isCounted)
    .map(({ fixes: [first] }) => first?.action)
    .filter((action) => action && isEdit(action));
  const counts = { prunes: prunes.length, fixes: fixes.length, asked: 0, refused: 0, harmed: 0 };
  for (const edit of [...prunes, ...fixes]) {
    try {
      const plan = planFixEdit(snapshot, 'Fix', edit);
      const words = plan.questions.length > 0 ? [] : harmedWords(snapshot, docs, edit, plan);
      counts.asked += Number(plan.questions.length > 0);
      counts.harmed += Number(words.length > 0);
      for (const question of plan.questions) {
        console.error(`asks ${question.kind}: ${plan.title}: ${describeQuestion(question)}`);
      }
      if (words.length > 0) {
        console.error(
          `harms ${plan.title}: ${words.join(' ')}\n${changesToUserFiles(plan).map(unifiedDiff).join('').slice(-1500)}`,
        );
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      counts.refused++;
      console.error(`refuses: ${error.message}`);
    }
  }
  return counts;
}

async function main() {
  for (const folder of process.argv.slice(2)) {
    const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'memory-lens-')));
    try {
      console.log(path.basename(folder), JSON.stringify(await tryRepository(fs.realpathSync(folder), home)));
    } finally {
      fs.rmSync(home, { recursive: true });
    }
  }
}

void main();
