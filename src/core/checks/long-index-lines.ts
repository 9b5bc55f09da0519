import { count, estimateTokens } from '../base/words';
import { indexTextShorteningMoves } from '../edits/fit/candidates';
import { createFitMoveApplier, indexTextShorteningSplice, type DetailMove } from '../edits/fit/moves';
import { cutIndex } from '../loading/cut';
import { spanOfBlock, textOfLines } from '../markdown/outline';
import type { StoreIndex } from '../model/stores/store';
import type { FileToCheck } from './claims/files-to-check';
import { describeSaving, MIN_SAVING } from './costs/offer';
import { demands, isSafetyRule } from './costs/wording';
import { defineCheck, type CheckInput } from './shared/check';
import { locationOf, type Cause, type CheckReport } from './shared/report';

/** Claude follows feedback from its index line alone, so the words that say what to do have to stay there. */
function keepsWhatClaudeMustKnow(index: StoreIndex, { item, topic }: DetailMove): boolean {
  const splice = indexTextShorteningSplice(index, item);
  const cutOff = splice ? index.outline.source.slice(splice.from, splice.to).slice(splice.text.length - 12) : '';
  const notes = textOfLines(index.outline, { start: item.block.ownEnd, end: item.block.end });
  const lines = `${cutOff}\n${notes}`.split('\n');
  const isGuidance = topic.type === 'feedback' || topic.type === 'user';
  return !lines.some((line) => isSafetyRule(line) || (isGuidance && demands(line)));
}

const SUBAGENTS_INDEXES: Cause = {
  key: 'subagents',
  subject: "Subagents' indexes have long lines",
  noun: 'file',
  fixTitle: 'Shorten the lines',
};

function reportsIn({ snapshot }: CheckInput, doc: FileToCheck): CheckReport[] {
  if (doc.kind !== 'index' || !doc.editable) return [];
  const { setup, startup, stores } = snapshot;
  const { store } = doc;
  const { index } = store;
  // Shortening an index that is cut lets more of it load, and saves nothing.
  if (!index || index.cut.line !== undefined) return [];
  const subagent = stores.find((one) => one.store === store && one.subagent?.definition)?.subagent;
  if (!subagent && !startup.some(({ path }) => path === doc.path)) return [];

  const moves = indexTextShorteningMoves(setup, store, index).filter((move) => keepsWhatClaudeMustKnow(index, move));
  if (moves.length === 0) return [];
  const shortened = createFitMoveApplier(setup, store, index)(moves).index;
  const saves = estimateTokens(index.cut.text) - estimateTokens(cutIndex(shortened).text);
  if (saves < MIN_SAVING) return [];

  const blocks = moves.map(({ item }) => item.block);
  const lines = {
    start: Math.min(...blocks.map(({ start }) => start)),
    end: Math.max(...blocks.map(({ end }) => end)),
  };
  const action = { kind: 'shorten-index', storeDir: store.dir, topics: moves.map(({ topic }) => topic.path) } as const;
  const name = subagent ? `The index of ${subagent.name}` : 'The index';
  const saving = describeSaving('With their detail in the topics', saves, subagent && 'whenever that subagent starts');
  return [
    {
      ...locationOf(doc, spanOfBlock(index.outline, lines)),
      subject: `${name} has long lines`,
      message: `${name} has ${count(moves.length, 'long line')}. ${saving}`,
      // If the user keeps this finding, it only comes back after another ten long lines.
      identity: String(Math.floor(moves.length / 10)),
      cause: subagent && SUBAGENTS_INDEXES,
      // A subagent's index is no part of the start that the savings add up to.
      fixes: [{ title: 'Shorten the lines', saves: subagent ? undefined : saves, action }],
    },
  ];
}

export const longIndexLines = defineCheck({
  name: 'long-index-lines',
  help: 'Index lines whose detail could be in their topics',
  severity: 'hint',
  group: 'cost',
  word: 'long',
  run: (input) => input.docs.flatMap((doc) => reportsIn(input, doc)),
});
