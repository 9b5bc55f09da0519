// Adopting a stranded store, archiving it, or declining the offer of it.
import { Disposable } from 'vscode';
import { planAdopt, planArchiveStores } from '../../../core/edits/move/whole-store';
import type { Model } from '../../services/model';
import { carryOut } from '../../ui/edits/run-plan';
import type { Rescue } from '../../ui/rows/adoption-offers';
import { hasTrait } from '../../ui/row';
import { rowCommand } from '../../../editor/features/views/tree';

export const registerRescue = (model: Model, rescue: Rescue): Disposable =>
  Disposable.from(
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
      model.openStores(stores);
      if (stores.length > 0) {
        await carryOut(model, (snapshot) =>
          planArchiveStores(
            snapshot,
            stores.map(({ dir }) => dir),
          ),
        );
      }
    }),
    rowCommand('decline', (rows) => rescue.decline(rows.flatMap(({ known = [] }) => known).map(({ dir }) => dir))),
  );
