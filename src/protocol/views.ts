// The three views and the status bar item, as the worker describes them to the editor.
import type { FileLine } from '../core/base/text';
import type { EntryRef } from '../core/edits/entry-ref';

/** The last part of a view's id. */
export type ViewName = 'memory' | 'review' | 'projects';

/** How a row looks, and what a click on it does. */
export interface RowAppearance {
  readonly label: string;
  readonly description?: string | undefined;
  /** A codicon's name. */
  readonly icon?: string | undefined;
  readonly tone?: 'error' | 'warning' | 'quiet' | 'active' | undefined;
  /** What a click opens. */
  readonly place?: FileLine | undefined;
  /** The command that a click runs instead. */
  readonly click?: { readonly command: string; readonly arguments: unknown[] } | undefined;
  /** What the menus of package.json go by, as `viewItem`. */
  readonly menuWords: string;
  readonly startsAs: 'leaf' | 'collapsed' | 'expanded';
}

/** One row of a view, as plain data. */
export interface RowData {
  /** Made from the keys of the row and its ancestors, so it stays the same while the disk changes. */
  readonly id: string;
  readonly appearance: RowAppearance;
  /** Whether the hover that the editor was given is out of date. */
  readonly hasNewHover: boolean;
  /** Only for a row whose children are showing. */
  readonly children: readonly RowData[] | undefined;
}

/** Names a row that the worker has given to the editor. */
export interface RowId {
  readonly view: ViewName;
  readonly id: string;
}

/** An entry with the text that it had when the drag began. The editor only hands it back. */
export type DraggedEntry = EntryRef;

/** What a view shows in its title bar, and on the icon in the Activity Bar. */
export interface ViewHeader {
  readonly description: string | undefined;
  readonly badge: { readonly value: number; readonly tooltip: string } | undefined;
}

/** What the status bar item shows. */
export interface StatusBarContent {
  readonly text: string;
  /** For its tooltip and for screen readers. */
  readonly sentences: readonly string[];
  readonly isWarning: boolean;
}
