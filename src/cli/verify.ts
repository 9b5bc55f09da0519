import { lineCount } from '../core/base/words';
import type { LinesToVerify } from '../core/checks/claims/verify';
import { parseEntryPlace } from '../core/edits/entry-ref';
import { blockAtTopicLine } from '../core/edits/topic-line';
import type { Snapshot } from '../core/model/snapshot';
import { verifyEntry } from '../host/checks/check-project';
import { formatTable, print, printJson, warn } from './output';
import { checkOptionsFor } from './run-checks';
import { snapshotHere } from './snapshot-here';

/** All of an entry, or the block at the line of a topic that `text` names. */
function linesOf(snapshot: Snapshot, text: string): LinesToVerify {
  const { ref, lineInTopic } = parseEntryPlace(snapshot, text);
  const { path } = ref;
  if (ref.kind === 'block') return { path, start: ref.line, end: ref.line + lineCount(ref.text) };
  if (lineInTopic === undefined) return { path, start: 0, end: Infinity };
  const { start, end } = blockAtTopicLine(snapshot, ref, lineInTopic);
  return { path, start, end };
}

/** Prints what the code says of each path, script, symbol and value that an entry names. */
export async function verify(text: string, options: { json?: boolean; yes?: boolean }): Promise<void> {
  const snapshot = await snapshotHere(options);
  const { claims, gap } = await verifyEntry(
    snapshot,
    [linesOf(snapshot, text)],
    checkOptionsFor(snapshot.setup.machine),
  );
  if (options.json) {
    const listed = claims.map(({ place, ...claim }) => ({ ...claim, path: place.path, line: place.line + 1 }));
    return printJson({ claims: listed, skipped: gap ?? null });
  }
  const rows = claims.map(({ status, text, evidence }) => [status, `${text} ${evidence}`]);
  print(rows.length > 0 ? formatTable(rows) : ['It names no path, script, symbol or value to check.']);
  if (gap && rows.length > 0) warn(`What is not found may be gone, since ${gap}.`);
}
