// Adopting a stranded store, archiving it, or declining the offer of it.
import { planAdoptStore, planArchiveStores } from '../../../core/edits/move/whole-store';
import { planKeepFindings } from '../../../core/features/history/keep';
import type { SnapshotModel } from '../../services/model';
import { addRowCommand } from '../../ui/commands';
import { applyKeepPlan } from '../../ui/edits/keep';
import { runPlanAndNotify } from '../../ui/edits/run-plan';
import { hasMenuTrait } from '../../ui/row';
import type { AdoptionOffers } from '../../ui/rows/adoption-offers';

export function registerStrandedStores(model: SnapshotModel, offers: AdoptionOffers): void {
  addRowCommand('adopt', async (rows) => {
    for (const { dir } of rows.filter(hasMenuTrait('adoptable')).flatMap(({ known = [] }) => known)) {
      await runPlanAndNotify(model, (snapshot) => planAdoptStore(snapshot, dir));
    }
  });
  addRowCommand('archiveStore', async (rows) => {
    const stores = [
      ...new Map(
        rows
          .flatMap(({ known = [], traits }) =>
            traits?.some((one) => one === 'stranded' || one === 'abandoned') ? known : [],
          )
          .map((one) => [one.dir, one]),
      ).values(),
    ];
    model.openStores(stores);
    if (stores.length > 0) {
      await runPlanAndNotify(model, (snapshot) =>
        planArchiveStores(
          snapshot,
          stores.map(({ dir }) => dir),
        ),
      );
    }
  });
  addRowCommand('decline', (rows) =>
    offers.decline(
      rows.flatMap(({ known = [] }) => known).map(({ dir }) => dir),
      (findings) => applyKeepPlan(model, (snapshot) => planKeepFindings(snapshot, findings, true)),
    ),
  );
}
