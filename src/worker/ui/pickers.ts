import { QuickInputButtons, window, type QuickInput, type QuickPickItem } from 'vscode';
import { forNotice, forPicker } from '../services/messages';

/** What a step gives when the user goes back to the one before. Escape gives nothing, and ends them all. */
export const BACK = Symbol('back');

export type Answer<T> = T | typeof BACK | undefined;

function ask<T>(
  input: QuickInput & { buttons: readonly unknown[]; onDidTriggerButton: (listener: () => void) => unknown },
  title: string,
  canGoBack: boolean,
  listen: (answer: (value: T) => void) => void,
): Promise<Answer<T>> {
  input.title = title;
  input.ignoreFocusOut = true;
  input.buttons = canGoBack ? [QuickInputButtons.Back] : [];
  return new Promise<Answer<T>>((resolve) => {
    listen(resolve);
    input.onDidTriggerButton(() => resolve(BACK));
    input.onDidHide(() => resolve(undefined));
    input.show();
  }).finally(() => input.dispose());
}

export function pickStep<T extends QuickPickItem>(
  title: string,
  placeholder: string,
  items: readonly T[],
  canGoBack = true,
): Promise<Answer<T>> {
  const picker = window.createQuickPick<T>();
  picker.placeholder = placeholder;
  picker.items = items;
  picker.matchOnDescription = true;
  return ask(picker, title, canGoBack, (answer) => {
    picker.onDidAccept(() => picker.selectedItems[0] && answer(picker.selectedItems[0]));
  });
}

interface TextQuestion {
  readonly prompt: string;
  readonly value?: string;
  readonly problemWith?: (text: string) => string | undefined;
  /** Says what the text would do, as it is typed. */
  readonly hint?: (text: string) => string;
}

export const required = (text: string): string | undefined => (text ? undefined : 'Enter some text.');

export function textStep(
  title: string,
  { prompt, value = '', problemWith, hint }: TextQuestion,
  canGoBack = true,
): Promise<Answer<string>> {
  const box = window.createInputBox();
  box.prompt = prompt;
  box.value = value;
  return ask(box, title, canGoBack, (answer) => {
    box.onDidChangeValue(() => {
      const text = box.value.trim();
      box.validationMessage = undefined;
      box.prompt = hint && text !== value && !problemWith?.(text) ? forNotice(hint(text)) : prompt;
    });
    box.onDidAccept(() => {
      const problem = problemWith?.(box.value.trim());
      box.validationMessage = problem && forNotice(problem);
      if (!problem) answer(box.value.trim());
    });
  });
}

/** A question with none before it. */
export async function firstText(title: string, question: TextQuestion): Promise<string | undefined> {
  const answer = await textStep(title, question, false);
  return answer === BACK ? undefined : answer;
}

/** Fills in texts one after the other. Going back keeps what was entered. */
export async function inSteps<Key extends string>(
  start: Record<Key, string>,
  steps: readonly (readonly [NoInfer<Key>, (answers: Record<Key, string>) => Promise<Answer<string>>])[],
): Promise<Record<Key, string> | undefined> {
  const answers = { ...start };
  for (let at = 0, step = steps[0]; step; step = steps[at]) {
    const answer = await step[1](answers);
    if (answer === undefined) return undefined;
    if (answer !== BACK) answers[step[0]] = answer;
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
  const accept = { label: `$(check) ${forPicker(label)}`, detail: forPicker(detail) };
  for (;;) {
    const picked = await pickStep<QuickPickItem>(
      title,
      'Go ahead, or see the changes first',
      [accept, { label: '$(diff) Show diff' }],
      false,
    );
    if (typeof picked !== 'object' || picked === accept) return picked === accept;
    await showDiff();
  }
}
