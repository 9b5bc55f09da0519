import { ThemeIcon, Uri, window, type Disposable, type QuickInputButton } from 'vscode';
import { oneAtATime } from '../../../core/base/one-at-a-time';
import type { SearchPickItem } from '../../../protocol/dialogs';
import { registerCommand } from '../../services/commands';
import { showFailure } from '../../services/log';
import { startOfLine } from '../../services/open';
import type { WorkerConnection } from '../../services/worker';

const TITLE = 'Search all memory';

/** How often the results are renewed while memory is still being read. */
const PROGRESS_MS = 300;

const FILTERS: readonly (QuickInputButton & { readonly key: string })[] = [
  { key: 'type', iconPath: new ThemeIcon('filter'), tooltip: 'Filter by Type' },
  { key: 'project', iconPath: new ThemeIcon('repo'), tooltip: 'Filter by Project' },
];

/** The picker of Search All Memory, which answers as the user types. */
export function registerSearch({ worker }: WorkerConnection): Disposable {
  let lastText = '';

  async function openResult({ path, line, store }: NonNullable<SearchPickItem['place']>): Promise<void> {
    await window.showTextDocument(Uri.file(path), { selection: startOfLine(line) });
    // A store that is opened before its tab is there may be closed again.
    await worker.searchResultOpened(store);
  }

  return registerCommand('search', () => {
    const picker = window.createQuickPick<SearchPickItem>();
    // Without `sortByLabel`, which the API's types lack, the editor would put its own order over the ranking.
    Object.assign(picker, {
      title: TITLE,
      placeholder: 'Words, an identifier, "a phrase", type:feedback or project:name',
      value: lastText,
      buttons: FILTERS,
      busy: true,
      sortByLabel: false,
    });
    let isOpen = true;

    async function update(): Promise<void> {
      if (!isOpen) return;
      const { summary, items } = await worker.searchItems(picker.value);
      picker.title = summary ? `${TITLE} · ${summary}` : TITLE;
      if (JSON.stringify(items) !== JSON.stringify(picker.items)) picker.items = items;
    }
    // One question at a time, so that fast typing makes no queue.
    const updateInTurn = oneAtATime(() => update().catch(showFailure));
    const refresh = (): void => void updateInTurn();

    const progress = setInterval(refresh, PROGRESS_MS);
    void worker
      .startSearch()
      .catch(showFailure)
      .finally(() => {
        clearInterval(progress);
        picker.busy = false;
        refresh();
      });
    picker.onDidChangeValue(refresh);
    picker.onDidTriggerButton((button) => {
      picker.value = `${picker.value.trim()} ${FILTERS.find((filter) => filter === button)?.key ?? ''}:`.trimStart();
      refresh();
    });
    picker.onDidAccept(() => {
      const { place, value } = picker.selectedItems[0] ?? {};
      if (value !== undefined) picker.value = value;
      if (!place) return refresh();
      picker.hide();
      openResult(place).catch(showFailure);
    });
    picker.onDidHide(() => {
      isOpen = false;
      lastText = picker.value;
      void worker.endSearch();
      picker.dispose();
    });
    picker.show();
  });
}
