// Pickers and input boxes. They are shown by the editor, and their items stay here.
import type { DialogResult, PickerContent, PickerOptions, PickItem, TextFeedback } from '../../protocol/dialogs';
import { withCallbacks } from '../services/callbacks';
import { editor } from '../services/editor';
import { maskForDisplay } from '../services/masking';
import { maskForPicker } from '../services/messages';

/** What a step gives when the user goes back to the one before. Escape gives nothing, and ends them all. */
export const BACK = Symbol('back');

/** What one step of a dialog gives: its value, `BACK`, or nothing if the user cancelled. */
export type StepAnswer<T> = T | typeof BACK | undefined;

/** The input is closed once the code that waits for the answer has run, which may show the next step in its place. */
function takeAnswer<T>(result: DialogResult<T>): StepAnswer<T> {
  setImmediate(() => void editor.closeAnsweredInput());
  return result === 'back' ? BACK : result?.value;
}

interface Picker<T> extends PickerContent<T>, PickerOptions {
  /** Gives the real content, while the picker is already open. Nothing closes it. */
  readonly load?: () => Promise<PickerContent<T> | undefined>;
  /** Gives the title for the items that are ticked. */
  readonly titleFor?: (ticked: readonly T[]) => string;
}

/** Only what a picker draws, since an item may also hold functions and parts of the snapshot. */
const plainItem = ({ label, description, detail, isSeparator, alwaysShow, picked }: PickItem): PickItem => ({
  label,
  description,
  detail,
  isSeparator,
  alwaysShow,
  picked,
});

/** Shows a picker, and gives the items that the user chose. */
export async function showPicker<T extends PickItem>({
  load,
  titleFor,
  ...picker
}: Picker<T>): Promise<StepAnswer<T[]>> {
  let { items } = picker;
  const itemsAt = (indexes: readonly number[]): T[] => indexes.flatMap((index) => items[index] ?? []);
  async function loadContent(): Promise<PickerContent | undefined> {
    const content = await load?.();
    if (!content) return undefined;
    items = content.items;
    return { ...content, items: items.map(plainItem) };
  }
  const result = await withCallbacks((idOf) =>
    editor.pick({
      ...picker,
      items: items.map(plainItem),
      load: load && idOf(loadContent),
      titleFor: titleFor && idOf((indexes: number[]) => titleFor(itemsAt(indexes))),
    }),
  );
  const answer = takeAnswer(result);
  return Array.isArray(answer) ? itemsAt(answer) : answer;
}

/** Gives the one item that the user chose, or nothing if they cancelled. */
export async function pickOne<T extends PickItem>(picker: Picker<T>): Promise<T | undefined> {
  const picked = await showPicker(picker);
  return Array.isArray(picked) ? picked[0] : undefined;
}

/** Gives the items that the user ticked, or nothing if they cancelled. */
export async function pickMany<T extends PickItem>(picker: Picker<T>): Promise<T[] | undefined> {
  const picked = await showPicker({ ...picker, canPickMany: true });
  return Array.isArray(picked) ? picked : undefined;
}

/** One step of an edit. It stays open while the user looks elsewhere. */
export async function pickStep<T extends PickItem>(
  title: string,
  placeholder: string,
  items: readonly T[],
  canGoBack = true,
): Promise<StepAnswer<T>> {
  const picked = await showPicker({ title, placeholder, items, canGoBack, staysOpen: true });
  return Array.isArray(picked) ? picked[0] : picked;
}

interface TextQuestion {
  readonly prompt: string;
  readonly value?: string;
  readonly problemWith?: (text: string) => string | undefined;
  /** Says what the text would do, as it is typed. */
  readonly hint?: (text: string) => string;
}

export const requireText = (text: string): string | undefined => (text ? undefined : 'Enter some text.');

export async function textStep(
  title: string,
  { prompt, value = '', problemWith, hint }: TextQuestion,
  canGoBack = true,
): Promise<StepAnswer<string>> {
  function feedbackOn(text: string): TextFeedback {
    const problem = problemWith?.(text);
    if (problem) return { prompt, problem: maskForDisplay(problem) };
    return { prompt: hint && text !== value ? maskForDisplay(hint(text)) : prompt, problem: undefined };
  }
  return takeAnswer(
    await withCallbacks((idOf) => editor.askText({ title, prompt, value, canGoBack, check: idOf(feedbackOn) })),
  );
}

/** Asks for a text, with no step before it to go back to. */
export async function askText(title: string, question: TextQuestion): Promise<string | undefined> {
  const answer = await textStep(title, question, false);
  return answer === BACK ? undefined : answer;
}

/** Fills in texts one after the other. Going back keeps what was entered. */
export async function askInSteps<Key extends string>(
  start: Record<Key, string>,
  steps: readonly (readonly [NoInfer<Key>, (answers: Record<Key, string>) => Promise<StepAnswer<string>>])[],
): Promise<Record<Key, string> | undefined> {
  const answers = { ...start };
  for (let at = 0, step = steps[0]; step; step = steps[at]) {
    const [key, ask] = step;
    const answer = await ask(answers);
    if (answer === undefined) return undefined;
    if (answer !== BACK) answers[key] = answer;
    at = answer === BACK ? Math.max(0, at - 1) : at + 1;
  }
  return answers;
}

/** Offers to go ahead, or to see the diff first. */
export async function confirmWithDiff(
  title: string,
  { label, detail }: { label: string; detail: string },
  showDiff: () => Promise<void>,
): Promise<boolean> {
  const accept = { label: `$(check) ${maskForPicker(label)}`, detail: maskForPicker(detail) };
  const items: PickItem[] = [accept, { label: '$(diff) Show diff' }];
  for (;;) {
    const picked = await pickStep(title, 'Go ahead, or see the changes first', items, false);
    if (typeof picked !== 'object') return false;
    if (picked === accept) return true;
    await showDiff();
  }
}
