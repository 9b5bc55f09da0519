import { QuickInputButtons, window, type QuickInput, type QuickPickItem } from 'vscode';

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

export function textStep(
  title: string,
  prompt: string,
  value: string,
  problemWith: (text: string) => string | undefined,
): Promise<Answer<string>> {
  const box = window.createInputBox();
  box.prompt = prompt;
  box.value = value;
  return ask(box, title, true, (answer) => {
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidAccept(() => {
      box.validationMessage = problemWith(box.value.trim());
      if (!box.validationMessage) answer(box.value.trim());
    });
  });
}
