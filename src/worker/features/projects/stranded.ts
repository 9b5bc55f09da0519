// Adopting a stranded store, archiving it, or declining the offer of it.
import { planAdopt, planArchiveStores } from '../../../core/edits/move/whole-store';
import type { Model } from '../../services/model';
import { rowCommand } from '../../ui/commands';
import { carryOut } from '../../ui/edits/run-plan';
import { hasTrait } from '../../ui/row';
import type { AdoptionOffers } from '../../ui/rows/adoption-offers';

export function registerStrandedStores(model: Model, offers: AdoptionOffers): void {
  rowCommand('adopt', async (rows) => {
    for (const { dir } of rows.filter(hasTrait('adoptable')).flatMap(({ known = [] }) => known)) {
      await carryOut(model, (snapshot) => planAdopt(snapshot, dir));
    }
  });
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
    model.openStores(stores);
    if (stores.length > 0) {
      await carryOut(model, (snapshot) =>
        planArchiveStores(
          snapshot,
          stores.map(({ dir }) => dir),
        ),
      );
    }
  });
  rowCommand('decline', (rows) => offers.decline(rows.flatMap(({ known = [] }) => known).map(({ dir }) => dir)));
}
