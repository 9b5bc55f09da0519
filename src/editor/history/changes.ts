// What the Review view lists of history, with Keep and Revert.
import { Disposable } from 'vscode';
import { contentAt } from '../../core/plan/plan';
import type { Changed } from '../../core/history/changes';
import { planKeepChanges } from '../../core/history/keep';
import { contentOf, planRevert } from '../../core/history/restore';
import { describeVersion } from '../../core/history/versions';
import { ago, count, dotted, figure, listed, moment, quotedTitles } from '../../core/words';
import { markSeen } from '../../host/writing/history';
import { runKeep } from '../edits/keep';
import type { Previews } from '../edits/previews';
import { carryOut, siteOf } from '../edits/run-plan';
import type { KeptAnswer } from '../kept-answer';
import type { Librarian } from '../library';
import { command } from '../messages';
import type { Model } from '../model';
import type { Row } from '../tree/row';
import { rowCommand } from '../tree/tree';
import { recordHistory } from './recording';

const ICONS = { added: 'diff-added', edited: 'diff-modified', deleted: 'diff-removed' };

function changeRow(changed: Changed, now: number): Row {
  const { path, kind, title, where, versions, pastCut } = changed;
  const last = versions.at(-1) ?? versions[0];
  const cut = pastCut.length > 0 ? quotedTitles(pastCut.map((one) => ({ title: one }))) : undefined;
  const isOwn = kind === 'added' && pastCut[0] === title;
  return {
    key: path,
    label: title,
    description: dotted(
      cut && (isOwn ? 'past the cut' : `pushed ${cut} past the cut`),
      kind,
      ago(now - Date.parse(last.time)),
      where !== title && where,
    ),
    icon: cut ? 'warning' : ICONS[kind],
    tone: cut ? 'warning' : undefined,
    hover: () => ({
      title,
      facts: [
        cut &&
          (isOwn
            ? 'Its index line lies past the cut, so Claude is not told of it.'
            : `Claude doesn't get ${listed(pastCut, 12)}, which now ${pastCut.length === 1 ? 'lies' : 'lie'} past the cut.`),
        ...versions.slice(-5).map((version) => `${moment(version.time)}: ${describeVersion(version)}`),
      ],
    }),
    click: { command: 'memoryLens.showChange', arguments: [path] },
    changed: [changed],
  };
}

export const changeRows = (changes: readonly Changed[], now: number): Row[] =>
  changes.length > 0
    ? [
        {
          key: 'changed',
          label: 'Changed since you last looked',
          description: figure(changes.length),
          expanded: true,
          hover: () => ({
            facts: [`${count(changes.length, 'file')} that Claude or another program has added, edited or deleted.`],
          }),
          changed: changes,
          children: () => changes.map((changed) => changeRow(changed, now)),
        },
      ]
    : [];

export function registerChanges(
  model: Model,
  librarian: Librarian,
  changes: KeptAnswer<Changed[]>,
  previews: Previews,
): Disposable {
  const chosen = (rows: readonly Row[]): Changed[] => [
    ...new Map(rows.flatMap(({ changed = [] }) => changed).map((one) => [one.path, one])).values(),
  ];
  function settle(own: readonly Changed[]): Promise<void> {
    markSeen(
      siteOf(model),
      own.flatMap(({ versions }) => versions.at(-1) ?? []),
    );
    return changes.refresh();
  }

  return Disposable.from(
    recordHistory(model, librarian, changes),
    command('showChange', (path: string) => {
      const { setup } = model.snapshot;
      const changed = changes.value?.find((one) => one.path === path);
      const sides = changed && {
        path,
        before: contentOf(setup, path, changed.versions[0].was),
        after: contentAt(setup.machine, path),
      };
      return sides && previews.compare(`${changed.title} (${changed.kind} since you last looked)`, sides);
    }),
    rowCommand('keepChange', async (rows) => {
      await runKeep(model, (snapshot) => planKeepChanges(snapshot, chosen(rows)));
      await changes.refresh();
    }),
    rowCommand('revertChange', async (rows) => {
      const own = chosen(rows);
      if (own.length > 0 && (await carryOut(model, (snapshot) => planRevert(snapshot, own)))) await settle(own);
    }),
  );
}
