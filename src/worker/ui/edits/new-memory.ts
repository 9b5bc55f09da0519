import { readText } from '../../../core/base/files';
import { withLf } from '../../../core/base/text';
import {
  planNewMemory,
  suggestTitleAndDescription,
  type NewMemoryRequest,
} from '../../../core/edits/topics/new-memory';
import { type Snapshot } from '../../../core/model/snapshot';
import { Refusal } from '../../../core/plan/plan';
import { editor } from '../../services/editor';
import type { SnapshotModel } from '../../services/model';
import { askInSteps, pickStep, requireText, textStep, type StepAnswer } from '../pickers';
import { storePickItems } from './pick-store';
import { requireTrust, runPlanAndNotify } from './run-plan';
import { pickTopicType } from './topics';

const TITLE = 'New memory';

async function pickStore(snapshot: Snapshot): Promise<StepAnswer<string>> {
  const picked = await pickStep(TITLE, 'Select whose memory it is', storePickItems(snapshot));
  return typeof picked === 'object' ? picked.dir : picked;
}

/** Opens a topic with the cursor at the end of its last line. */
function openForWriting({ setup }: Snapshot, path: string): Promise<void> {
  const lines = withLf(readText(setup.machine, path) ?? '').split('\n');
  const line = Math.max(0, lines.length - 2);
  const column = lines[line]?.length ?? 0;
  return editor.openText(path, { preview: false, selection: { line, column, endColumn: column } });
}

/** Asks for what `given` lacks. Without a store, the text is the active editor's selection, if there is one. */
export async function createMemory(model: SnapshotModel, given: Partial<NewMemoryRequest>): Promise<void> {
  requireTrust();
  const snapshot = model.refresh();
  const stores = storePickItems(snapshot);
  const storeDir = given.storeDir ?? (stores.length === 1 ? stores[0]?.dir : undefined);
  if (stores.length === 0) throw new Refusal('Open a folder first: auto memory belongs to one.');
  const active = given.storeDir === undefined ? await editor.activeText() : undefined;
  const body = active?.selection.trim() ? active.selection : undefined;
  const suggested =
    body === undefined
      ? { title: given.name?.replace(/[-_]+/g, ' ') ?? '', description: '' }
      : suggestTitleAndDescription(body);

  const memory = await askInSteps({ ...suggested, type: '', storeDir: storeDir ?? '' }, [
    [
      'title',
      ({ title: value }) => textStep(TITLE, { prompt: 'Enter a short title.', value, problemWith: requireText }, false),
    ],
    [
      'description',
      ({ description: value }) =>
        textStep(TITLE, {
          prompt: 'Say it in one line. Claude reads this at every start.',
          value,
          problemWith: requireText,
        }),
    ],
    ['type', () => pickTopicType(snapshot, TITLE, undefined, true)],
    ...(storeDir === undefined ? [['storeDir', () => pickStore(snapshot)] as const] : []),
  ]);
  const plan =
    memory &&
    (await runPlanAndNotify(
      model,
      (now) => planNewMemory(now, { ...given, ...memory, body }),
      body === undefined ? undefined : ({ path }) => path,
    ));
  if (plan && body === undefined) await openForWriting(model.snapshot, plan.path);
}
