import { Selection, Uri, window } from 'vscode';
import { planNewMemory, suggestionsFor, type NewMemory } from '../../../core/edits/topics/new-memory';
import { type Snapshot } from '../../../core/model/snapshot';
import { Refusal } from '../../../core/plan/plan';
import type { Model } from '../../services/model';
import { storeItems } from './pick-store';
import { carryOut, requireTrust } from './run-plan';
import { inSteps, pickStep, required, textStep, type Answer } from '../pickers';
import { pickType } from './topics';

const TITLE = 'New memory';

async function pickStore(snapshot: Snapshot): Promise<Answer<string>> {
  const picked = await pickStep(TITLE, 'Select whose memory it is', storeItems(snapshot));
  return typeof picked === 'object' ? picked.dir : picked;
}

/** Asks for what `given` lacks. Without a store, the text is the active editor's selection, if there is one. */
export async function newMemory(model: Model, given: Partial<NewMemory>): Promise<void> {
  requireTrust();
  const snapshot = model.refresh();
  const stores = storeItems(snapshot);
  const storeDir = given.storeDir ?? (stores.length === 1 ? stores[0]?.dir : undefined);
  if (stores.length === 0) throw new Refusal('Open a folder first: auto memory belongs to one.');
  const editor = given.storeDir === undefined ? window.activeTextEditor : undefined;
  const body = editor?.document.getText(editor.selection).trim()
    ? editor.document.getText(editor.selection)
    : undefined;
  const suggested =
    body === undefined ? { title: given.name?.replace(/[-_]+/g, ' ') ?? '', description: '' } : suggestionsFor(body);

  const memory = await inSteps({ ...suggested, type: '', storeDir: storeDir ?? '' }, [
    [
      'title',
      ({ title: value }) => textStep(TITLE, { prompt: 'Enter a short title.', value, problemWith: required }, false),
    ],
    [
      'description',
      ({ description: value }) =>
        textStep(TITLE, {
          prompt: 'Say it in one line. Claude reads this at every start.',
          value,
          problemWith: required,
        }),
    ],
    ['type', () => pickType(snapshot, TITLE, undefined, true)],
    ...(storeDir === undefined ? [['storeDir', () => pickStore(snapshot)] as const] : []),
  ]);
  const plan =
    memory &&
    (await carryOut(
      model,
      (now) => planNewMemory(now, { ...given, ...memory, body }),
      body === undefined ? undefined : ({ path }) => path,
    ));
  if (!plan || body !== undefined) return;
  const opened = await window.showTextDocument(Uri.file(plan.path), { preview: false });
  const { end } = opened.document.lineAt(Math.max(0, opened.document.lineCount - 2)).range;
  opened.selection = new Selection(end, end);
}
