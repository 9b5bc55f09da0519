// The questions of Set Up Sync. Each gives its answer, `BACK`, or nothing if the user cancels.
import { truncateToLine } from '../../../core/base/words';
import { describeRemote, parseRemote } from '../../../core/features/sync/names';
import { remotesInUse } from '../../../core/features/sync/overview';
import type { Setup } from '../../../core/loading/setup';
import type { SyncSettings } from '../../../core/model/sync-state';
import { Refusal } from '../../../core/plan/plan';
import { maskForPicker } from '../../services/messages';
import { BACK, pickStep, requireText, showPicker, textStep, type StepAnswer } from '../../ui/pickers';

export const SET_UP_SYNC = 'Set Up Sync';

/** The settings that one step has asked for. */
export type Answer = StepAnswer<Partial<SyncSettings>>;

/** Stands for a URL's credentials, so that the user sees that it has some, and can remove them. */
const HIDDEN = '://***@';

/** An earlier answer is shown with its credentials hidden, and keeps them only if the user leaves it as it is. */
async function typeRemote({ machine }: Setup, { root, remote }: SyncSettings, canGoBack: boolean): Promise<Answer> {
  const shown = describeRemote(remote);
  const value = shown === remote ? remote : shown.replace('://', HIDDEN);
  const parse = (text: string): string => parseRemote(machine, root, text === value ? remote : text);
  function problemWith(text: string): string | undefined {
    if (text !== value && text.includes(HIDDEN)) return 'Type the credentials in place of ***, or remove ***@.';
    try {
      parse(text);
      return undefined;
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
  }
  const prompt =
    'Enter the URL of a private git repository that is only for your memory. Use the same on every machine.';
  const text = await textStep(SET_UP_SYNC, { prompt, value, problemWith }, canGoBack);
  return typeof text === 'string' ? { remote: parse(text) } : text;
}

/** Offers the remotes that this machine uses already. */
export async function askRemote(setup: Setup, draft: SyncSettings, canGoBack: boolean): Promise<Answer> {
  const inUse = remotesInUse(setup.machine);
  if (inUse.length === 0) return typeRemote(setup, draft, canGoBack);
  const items = [...new Set([draft.remote, ...inUse].filter(Boolean))].map((remote) => ({
    remote,
    label: `$(cloud) ${maskForPicker(describeRemote(remote))}`,
    description: inUse.includes(remote) ? 'in use on this machine' : undefined,
  }));
  const other = { label: '$(edit) Enter a URL…', alwaysShow: true, remote: undefined };
  for (;;) {
    const picked = await pickStep(SET_UP_SYNC, 'Select the private git remote', [...items, other], canGoBack);
    if (typeof picked !== 'object') return picked;
    if (picked.remote !== undefined) return { remote: parseRemote(setup.machine, draft.root, picked.remote) };
    const typed = await typeRemote(setup, draft, true);
    if (typed !== BACK) return typed;
  }
}

/** Another project's name is never the first item, so that Enter alone can't merge two projects. */
export async function askName({ name: value }: SyncSettings, onRemote: readonly string[]): Promise<Answer> {
  const prompt = 'Name this project. Use the same name on every machine.';
  async function typeName(): Promise<Answer> {
    const name = await textStep(SET_UP_SYNC, { prompt, value, problemWith: requireText });
    return typeof name === 'string' ? { name: describeRemote(name) } : name;
  }
  if (onRemote.length === 0) return typeName();
  const itemOf = (name: string) => ({
    name,
    label: `$(repo) ${maskForPicker(truncateToLine(name, 200))}`,
    description: 'on the remote',
  });
  const items = [
    ...onRemote.filter((name) => name === value).map(itemOf),
    { label: '$(add) New name…', alwaysShow: true, name: undefined },
    ...onRemote.filter((name) => name !== value).map(itemOf),
  ];
  for (;;) {
    const picked = await pickStep(SET_UP_SYNC, 'Select the name that your other machines know this project by', items);
    if (typeof picked !== 'object') return picked;
    const answer = picked.name === undefined ? await typeName() : { name: picked.name };
    if (answer !== BACK) return answer;
  }
}

export async function askOptionalParts(draft: SyncSettings): Promise<Answer> {
  const instructions = {
    label: 'Global CLAUDE.md and rules',
    detail: 'A change from another machine waits for your approval',
    picked: draft.withInstructions,
  };
  const userStores = {
    label: 'User-wide subagent stores',
    detail: 'The memory that subagents keep across all your projects',
    picked: draft.withUserStores,
  };
  const ticked = await showPicker({
    title: SET_UP_SYNC,
    placeholder: "Tick what to sync besides this project's memory, if anything",
    items: [instructions, userStores],
    canPickMany: true,
    canGoBack: true,
    staysOpen: true,
  });
  if (!Array.isArray(ticked)) return ticked;
  return { withInstructions: ticked.includes(instructions), withUserStores: ticked.includes(userStores) };
}
