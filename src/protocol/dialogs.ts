// The pickers and input boxes that the worker asks the editor to show.

/** Stands for a function in the worker, which the editor runs with `callBack` while the dialog is open. */
export type CallbackId = number;

/** One line of a picker. Its texts may hold icons, written as `$(name)`. */
export interface PickItem {
  readonly label: string;
  readonly description?: string | undefined;
  readonly detail?: string | undefined;
  readonly isSeparator?: boolean | undefined;
  readonly alwaysShow?: boolean | undefined;
  /** Whether it starts ticked, in a picker for several items. */
  readonly picked?: boolean | undefined;
}

/** The parts of a picker that can be filled in after it has opened. */
export interface PickerContent<Item = PickItem> {
  readonly title?: string;
  readonly placeholder: string;
  readonly items: readonly Item[];
}

/** How a picker behaves. */
export interface PickerOptions {
  readonly canPickMany?: boolean;
  readonly canGoBack?: boolean;
  /** Whether it stays open when the focus goes elsewhere. */
  readonly staysOpen?: boolean;
  readonly matchOnDetail?: boolean;
}

/** A picker to show. */
export interface PickerRequest extends PickerContent, PickerOptions {
  /** Gives the `PickerContent`. The picker is busy until then, and closes if there is none. */
  readonly load?: CallbackId | undefined;
  /** Gives the title for the indexes of the ticked items. */
  readonly titleFor?: CallbackId | undefined;
}

/** An input box to show. */
export interface TextRequest {
  readonly title: string;
  readonly prompt: string;
  readonly value: string;
  readonly canGoBack: boolean;
  /** Gives the `TextFeedback` for what has been typed. */
  readonly check: CallbackId;
}

/** What an input box says about the text in it. A text with a problem can't be accepted. */
export interface TextFeedback {
  readonly prompt: string;
  readonly problem: string | undefined;
}

/** The user's answer, or that they went back a step. It is missing if they cancelled. */
export type DialogResult<T> = { readonly value: T } | 'back' | undefined;

/** A notification, or with `detail` a modal dialog. */
export interface Message {
  readonly severity: 'info' | 'warning' | 'error';
  readonly text: string;
  readonly detail?: string;
  readonly buttons: readonly string[];
}

/** One file of a diff. A side is missing where the file doesn't exist. */
export interface FileDiff {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** One line of the search picker: a result with its `place`, or a `value` that completes a filter. */
export interface SearchPickItem extends PickItem {
  readonly place?: { readonly path: string; readonly line: number; readonly store: string | undefined };
  readonly value?: string;
}

/** Notifications turn `[text](command:…)` into a link, and memory must not be able to make one. */
export const escapeNotificationLinks = (text: string): string => text.replaceAll('](', ']\u200B(');

/** The start of an icon, such as `$(zap)`. */
const ICON_START = /\$\((?=[\w~-]+\))/g;

/** Keeps a picker from drawing an icon in place of a user's text. */
export const escapeIcons = (text: string): string => text.replace(ICON_START, '\\$&');
