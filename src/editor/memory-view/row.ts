import type { EntryRef } from '../../core/edits/entry-ref';
import type { Block } from '../../core/markdown/blocks';

/** One row of the Memory view, as plain data. */
export interface Row {
  /** Tells it from its siblings, and stays the same while the disk changes around it. */
  readonly key: string;
  readonly label: string;
  readonly description?: string | undefined;
  /** A codicon's name. */
  readonly icon?: string;
  readonly tone?: 'warning' | 'quiet' | undefined;
  readonly hover?: () => Hover;
  /** What a click opens. Lines count from 0. */
  readonly place?: Place | undefined;
  /** Missing for a row that has none. */
  readonly children?: (() => Row[]) | undefined;
  readonly expanded?: boolean;

  // Each of these gives the row an action.
  readonly prune?: EntryRef | undefined;
  readonly promote?: EntryRef | undefined;
  readonly create?: 'project' | 'local' | 'global' | undefined;
  readonly indexPlace?: Place | undefined;
  /** The real path of a store that waits for consent. */
  readonly consent?: string | undefined;
}

export interface Place {
  readonly path: string;
  readonly line: number;
}

export interface Hover {
  readonly title?: string;
  /** Plain text, a paragraph each. */
  readonly facts: readonly (string | undefined | false)[];
  /** The entry's own Markdown. */
  readonly text?: string | undefined;
}

export interface ViewOptions {
  /** Show only topics of these types, where `''` is a topic without one. Empty for no filter. */
  readonly types: readonly string[];
  readonly sort: 'order' | 'age' | 'cost';
}

export const dotted = (...parts: readonly (string | undefined | false)[]): string => parts.filter(Boolean).join(' · ');

export const childrenIfAny = <T>(items: readonly T[], rows: (items: readonly T[]) => Row[]): Row['children'] =>
  items.length > 0 ? () => rows(items) : undefined;

export const BLOCK_ICONS: Readonly<Record<Block['kind'], string>> = {
  section: 'list-tree',
  item: 'note',
  paragraph: 'note',
  table: 'table',
  code: 'code',
  quote: 'quote',
  html: 'code',
  comment: 'comment',
  rule: 'dash',
};
