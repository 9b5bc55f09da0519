import { Range, ThemeIcon, Uri, window, type Disposable, type QuickInputButton, type QuickPickItem } from 'vscode';
import { count, dotted, formatNumber } from '../../../core/base/words';
import { typesIn } from '../../../core/features/language/completions';
import { fold } from '../../../core/features/search/fold';
import type { Result } from '../../../core/features/search/search';
import type { KnownStore } from '../../../core/model/stores/known-store';
import { command, forPicker, showFailure } from '../../../worker/services/messages';
import type { Model } from '../../../worker/services/model';
import { oneAtATime } from '../../../core/base/one-at-a-time';
import type { WorkerClient } from '../../../worker/services/worker-client';

const LIMIT = 50;
const TITLE = 'Search all memory';
const PROGRESS_MS = 300;
const FORGET_MS = 5 * 60_000;

/** A filter at the end of the text, with what has been typed of its value. */
const LAST_FILTER = /(?<!\S)(type|project):([^\s"]*)$/;

/** A result, or a value that completes a filter. */
type Item = QuickPickItem & { readonly result?: Result; readonly value?: string };

const ICONS = { topic: 'file', note: 'note', instruction: 'law' };
const FILTERS: readonly (QuickInputButton & { readonly key: string })[] = [
  { key: 'type', iconPath: new ThemeIcon('filter'), tooltip: 'Filter by Type' },
  { key: 'project', iconPath: new ThemeIcon('repo'), tooltip: 'Filter by Project' },
];

const itemOf = (result: Result): Item => ({
  result,
  label: `$(${result.archived ? 'archive' : ICONS[result.kind]}) ${forPicker(result.title)}`,
  description: forPicker(dotted(result.project, result.type ?? result.kind, result.archived && 'archived')),
  detail: result.snippet === result.title ? undefined : forPicker(result.snippet),
  alwaysShow: true,
});

export function registerSearch(model: Model, worker: WorkerClient): Disposable {
  let lastText = '';
  let forget: NodeJS.Timeout | undefined;

  /** While a filter is being typed, the values that it can take, unless it has one of them already. */
  function completions(text: string, catalog: readonly KnownStore[]): Item[] {
    const match = LAST_FILTER.exec(text);
    if (!match) return [];
    const [, key = '', typed = ''] = match;
    const types = [...typesIn(model.snapshot).map(([type]) => type), 'topic', 'note', 'instruction', 'archived'];
    const values = new Set(key === 'type' ? types : [...catalog.map(({ name }) => name), 'Global']);
    const fitting = [...values].filter((value) => fold(value).includes(fold(typed)));
    if (fitting.some((value) => fold(value) === fold(typed))) return [];
    return fitting.map((value) => ({
      label: `$(filter) ${forPicker(value)}`,
      alwaysShow: true,
      value: `${text.slice(0, match.index)}${key}:${/\s/.test(value) ? `"${value}"` : value} `,
    }));
  }

  return command('search', () => {
    const picker = window.createQuickPick<Item>();
    // Without `sortByLabel`, which the API's types lack, the editor would put its own order over the ranking.
    Object.assign(picker, {
      title: TITLE,
      placeholder: 'Words, an identifier, "a phrase", type:feedback or project:name',
      value: lastText,
      buttons: FILTERS,
      busy: true,
      sortByLabel: false,
    });
    let catalog: readonly KnownStore[] = [];
    let isOpen = true;

    async function update(): Promise<void> {
      if (!isOpen) return;
      const text = picker.value;
      const values = completions(text, catalog);
      const found = values.length > 0 ? undefined : await worker.ask('search', { text, limit: LIMIT });
      const { results = [], total = 0, isPartial } = found ?? {};
      const items = found ? results.map(itemOf) : values;
      const amount = total > LIMIT ? `best ${LIMIT} of ${formatNumber(total)}` : count(total, 'result');
      picker.title = dotted(TITLE, found && text.trim() && amount, isPartial && 'with only some of the words');
      if (JSON.stringify(items) !== JSON.stringify(picker.items)) picker.items = items;
    }
    // One question at a time, so that fast typing makes no queue.
    const ask = oneAtATime(() => update().catch(showFailure));
    const refresh = (): void => void ask();

    clearTimeout(forget);
    const progress = setInterval(refresh, PROGRESS_MS);
    Promise.all([worker.ask('catalog').then((all) => (catalog = all)), worker.ask('fill')])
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
      const { result, value } = picker.selectedItems[0] ?? {};
      if (value !== undefined) picker.value = value;
      if (!result) return refresh();
      picker.hide();
      // A store that is opened before its tab is there may be closed again.
      window
        .showTextDocument(Uri.file(result.path), { selection: new Range(result.line, 0, result.line, 0) })
        .then(() => model.openStores(catalog.filter(({ dir }) => dir === result.store)), showFailure);
    });
    picker.onDidHide(() => {
      [isOpen, lastText] = [false, picker.value];
      forget = setTimeout(() => void worker.ask('forget').catch(showFailure), FORGET_MS).unref();
      picker.dispose();
    });
    picker.show();
  });
}
