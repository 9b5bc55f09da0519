import {
  QuickInputButtons,
  QuickPickItemKind,
  window,
  type InputBox,
  type QuickInput,
  type QuickPick,
  type QuickPickItem,
} from 'vscode';
import {
  escapeNotificationLinks,
  type DialogResult,
  type PickerContent,
  type PickerRequest,
  type TextFeedback,
  type TextRequest,
} from '../../../protocol/dialogs';
import type { WorkerConnection } from '../../services/worker';

type Worker = WorkerConnection['worker'];
type IndexedItem = QuickPickItem & { readonly index: number };

/** An answered input keeps the focus until the next step is ready, so that no keystroke goes into the user's document. */
let answered: QuickInput | undefined;

export function closeAnsweredInput(): void {
  answered?.dispose();
  answered = undefined;
}

/** Shows an input until `listen` gives the answer, or the user goes back or cancels. */
function untilAnswered<T>(
  input: InputBox | QuickPick<IndexedItem>,
  canGoBack: boolean,
  listen: (answer: (result: DialogResult<T>) => void) => void,
): Promise<DialogResult<T>> {
  input.buttons = canGoBack ? [QuickInputButtons.Back] : [];
  return new Promise<DialogResult<T>>((resolve) => {
    listen(resolve);
    input.onDidTriggerButton(() => resolve('back'));
    input.onDidHide(() => resolve(undefined));
    input.show();
    closeAnsweredInput();
  }).finally(() => {
    closeAnsweredInput();
    input.enabled = false;
    answered = input;
  });
}

function fill(picker: QuickPick<IndexedItem>, { title, placeholder, items }: PickerContent): void {
  picker.title = title ?? picker.title;
  picker.placeholder = placeholder;
  picker.items = items.map(({ isSeparator, ...item }, index) => ({
    ...item,
    index,
    kind: isSeparator ? QuickPickItemKind.Separator : QuickPickItemKind.Default,
  }));
  if (picker.canSelectMany) picker.selectedItems = picker.items.filter(({ picked }) => picked);
}

export function pick(worker: Worker, request: PickerRequest): Promise<DialogResult<number[]>> {
  const { load, titleFor, canPickMany = false, canGoBack = false } = request;
  const picker = window.createQuickPick<IndexedItem>();
  picker.canSelectMany = canPickMany;
  picker.ignoreFocusOut = request.staysOpen ?? false;
  picker.matchOnDescription = true;
  picker.matchOnDetail = request.matchOnDetail ?? false;
  picker.busy = load !== undefined;
  fill(picker, request);
  const selected = (): number[] => picker.selectedItems.map(({ index }) => index);

  return untilAnswered(picker, canGoBack, (answer) => {
    picker.onDidAccept(() => {
      if (!picker.busy && (canPickMany || selected().length > 0)) answer({ value: selected() });
    });
    picker.onDidChangeSelection(async () => {
      if (titleFor === undefined) return;
      picker.title = ((await worker.callBack(titleFor, selected())) as string | undefined) ?? picker.title;
    });
    if (load === undefined) return;
    void worker.callBack(load).then((content) => {
      if (!content) return answer(undefined);
      fill(picker, content as PickerContent);
      picker.busy = false;
    });
  });
}

export function askText(worker: Worker, request: TextRequest): Promise<DialogResult<string>> {
  const box = window.createInputBox();
  box.title = request.title;
  box.prompt = request.prompt;
  box.value = request.value;
  box.ignoreFocusOut = true;
  const feedbackOn = (text: string) => worker.callBack(request.check, text) as Promise<TextFeedback | undefined>;

  return untilAnswered(box, request.canGoBack, (answer) => {
    box.onDidChangeValue(async () => {
      box.validationMessage = undefined;
      const feedback = await feedbackOn(box.value.trim());
      if (feedback) box.prompt = escapeNotificationLinks(feedback.prompt);
    });
    box.onDidAccept(async () => {
      const value = box.value.trim();
      const feedback = await feedbackOn(value);
      if (feedback?.problem) box.validationMessage = escapeNotificationLinks(feedback.problem);
      else if (feedback) answer({ value });
    });
  });
}
