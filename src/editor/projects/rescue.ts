// Stranded stores: offering one to the project that left it behind, adopting, and archiving.
import { Disposable, EventEmitter, type Event, type Memento } from 'vscode';
import { planAdopt, planArchiveStores } from '../../core/edits/whole-store';
import type { Predecessor } from '../../core/projects/successor';
import { count, dotted, listed } from '../../core/words';
import { carryOut } from '../edits/run-plan';
import { keepAnswer } from '../kept-answer';
import type { Librarian } from '../library';
import type { Model } from '../model';
import { hasTrait, type Row } from '../tree/row';
import { rowCommand } from '../tree/tree';
import { groupRow, knownRow, placesOf } from './rows';

const DECLINED = 'declinedStores';

export interface Rescue {
  dispose(): void;
  /** For the Memory view: the stranded stores that the open project seems to have left behind. */
  offers(): Row[];
  readonly onDidChange: Event<void>;
}

function offerRow(model: Model, { store, evidence, examples }: Predecessor): Row {
  const from = placesOf(model.snapshot.setup, store) || store.name;
  return {
    ...knownRow(model, store),
    label: `Adopt the memory of ${store.name}?`,
    description: dotted(...evidence, count(store.entries, 'entry', 'entries')),
    icon: 'lightbulb',
    tone: 'warning',
    traits: ['adoptable', 'offered'],
    hover: () => ({
      title: `Is this project what became of ${from}?`,
      facts: [
        store.remark ?? 'No folder on this machine belongs to its store.',
        evidence.length > 0 && `Evidence: ${listed(evidence)}${examples ? `, such as ${examples}` : ''}.`,
        "Adopt merges it into this project's auto memory, and overwrites nothing.",
      ],
    }),
  };
}

/** One quiet row for the stores that could be this project's, with too little to tell. */
const pointerRow = (offers: readonly Row[]): Row =>
  groupRow(
    'stranded',
    'Was this project renamed?',
    'question',
    'Claude has no auto memory here. These stores have lost their folders, and one may be from this project.',
    {
      description: count(offers.length, 'stranded store'),
      known: offers.flatMap(({ known = [] }) => known),
      traits: ['declinable'],
      children: () => offers.map((offer) => ({ ...offer, tone: undefined })),
    },
  );

export function registerRescue(model: Model, librarian: Librarian, state: Memento): Rescue {
  const changed = new EventEmitter<void>();
  const found = keepAnswer(() => librarian.ask('predecessors'));
  const declined = (): string[] => state.get<string[]>(DECLINED, []);
  let asked = '';

  /** A folder is not renamed under an open window, so only a new start folder, a first memory or a change to an offer is a reason to look. */
  function follow(): void {
    const { setup, stores } = model.snapshot;
    const now = JSON.stringify([
      setup.project,
      setup.configDir,
      stores.map(({ guest, store }) => [guest ? store?.topics.size : store?.topics.size === 0, !store?.index]),
    ]);
    if (asked !== (asked = now)) void model.searched().then(() => found.refresh());
  }

  follow();
  const subscriptions = Disposable.from(
    changed,
    found,
    model.onDidChange(follow),
    found.onDidChange(() => changed.fire()),
    rowCommand('adopt', async (rows) => {
      for (const { dir } of rows.filter(hasTrait('adoptable')).flatMap(({ known = [] }) => known)) {
        await carryOut(model, (snapshot) => planAdopt(snapshot, dir));
      }
    }),
    rowCommand('archiveStore', async (rows) => {
      const stores = [
        ...new Map(
          rows
            .flatMap(({ known = [], traits }) =>
              traits?.some((one) => one === 'stranded' || one === 'abandoned') ? known : [],
            )
            .map((one) => [one.dir, one]),
        ).values(),
      ];
      model.visit(stores);
      if (stores.length > 0) {
        await carryOut(model, (snapshot) =>
          planArchiveStores(
            snapshot,
            stores.map(({ dir }) => dir),
          ),
        );
      }
    }),
    rowCommand('decline', async (rows) => {
      await state.update(DECLINED, [...declined(), ...rows.flatMap(({ known = [] }) => known).map(({ dir }) => dir)]);
      changed.fire();
    }),
  );
  return {
    offers() {
      const open = (found.value ?? []).filter(({ store }) => !declined().includes(store.dir));
      const rows = open.map((one) => offerRow(model, one));
      return open.every(({ isLikely }) => isLikely) ? rows : [pointerRow(rows)];
    },
    onDidChange: changed.event,
    dispose: () => void subscriptions.dispose(),
  };
}
