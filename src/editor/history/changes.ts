// Keeping history current, and what the Review view lists of it.
import { Disposable, workspace, type Uri } from 'vscode';
import { contentAt } from '../../core/edits/plan';
import type { Changed } from '../../core/history/changes';
import { contentOf, planRevert } from '../../core/history/restore';
import { scopesOf } from '../../core/history/scopes';
import { describeVersion } from '../../core/history/versions';
import { ago, count, dotted, figure, listed, moment, quotedTitles, HOUR } from '../../core/words';
import { byScope, claimVersions, markSeen, setHistoryOn, takeVersions } from '../../host/writing/history';
import { bestEffort } from '../../host/writing/site';
import { batched } from '../batched';
import type { Previews } from '../edits/previews';
import { carryOut, siteOf } from '../edits/run-plan';
import { onDidReturn } from '../focus';
import type { KeptAnswer } from '../kept-answer';
import type { Librarian } from '../library';
import { command } from '../messages';
import type { Model } from '../model';
import { changesHistory, historySetting } from '../settings';
import type { Row } from '../tree/row';
import { rowCommand } from '../tree/tree';

/** Lets the window's own start go first. */
const START_MS = 3000;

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
  const soon = batched(() => void changes.refresh(), 250);
  let keptAll = 0;

  /** At start, and then at most hourly while memory changes. A failure shows in `changes`, which meets the same. */
  const keepAllSoon = batched(() => {
    if (Date.now() - keptAll < HOUR) return;
    keptAll = Date.now();
    librarian.ask('keepAll').catch(() => undefined);
  }, START_MS);

  function look(): void {
    soon();
    keepAllSoon();
  }

  function followSetting(isChange: boolean): void {
    // Another editor may have turned it off, and one that never had the setting doesn't turn it on again.
    if (isChange || !historySetting()) bestEffort(() => setHistoryOn(siteOf(model), historySetting()));
    keptAll = 0;
    look();
  }

  /** Before a save, what others did to the file is recorded. After it, the new text is the user's. */
  function onFiles(uris: readonly Uri[], isDone: boolean): void {
    const { machine } = model.snapshot.setup;
    const paths = uris.flatMap(({ scheme, fsPath }) =>
      scheme === 'file' && /\.md$/i.test(fsPath) ? machine.disk.realPath(fsPath) : [],
    );
    if (paths.length === 0) return;
    bestEffort(() => {
      const [site, scopes] = [siteOf(model), scopesOf(model.snapshot, true)];
      if (isDone) claimVersions(site, scopes, 'user', new Map(paths.map((path) => [path, contentAt(machine, path)])));
      else for (const { scope, paths: only } of byScope(site, scopes, paths)) takeVersions(site, scope, { only });
    });
    soon();
  }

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

  followSetting(false);
  return Disposable.from(
    soon,
    keepAllSoon,
    model.onDidChange(look),
    workspace.onDidChangeConfiguration((event) => changesHistory(event) && followSetting(true)),
    workspace.onWillSaveTextDocument(({ document }) => onFiles([document.uri], false)),
    workspace.onDidSaveTextDocument(({ uri }) => onFiles([uri], true)),
    workspace.onWillDeleteFiles(({ files }) => onFiles(files, false)),
    ...[workspace.onDidCreateFiles, workspace.onDidDeleteFiles].map((listen) =>
      listen(({ files }) => onFiles(files, true)),
    ),
    workspace.onDidRenameFiles(({ files }) =>
      onFiles(
        files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]),
        true,
      ),
    ),
    onDidReturn(soon),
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
    rowCommand('keepChange', (rows) => settle(chosen(rows))),
    rowCommand('revertChange', async (rows) => {
      const own = chosen(rows);
      if (own.length > 0 && (await carryOut(model, (snapshot) => planRevert(snapshot, own)))) await settle(own);
    }),
  );
}
