// The pieces that the budget's lists are made of.
import type { ComponentChildren, VNode } from 'preact';
import { count, formatNumber, formatTokenEstimate } from '../../core/base/words';
import type { FileCost } from '../../core/features/budget/file-costs';
import { ADVISED_MAX_LINES } from '../../core/loading/limits';
import { withItemToggled } from '../connection';
import { Button } from '../controls';
import { Meter } from './meter';
import { useBudgetPanel } from './panel';

export function OpenFileButton({ id, text, title = text }: { id: string; text: string; title?: string }): VNode {
  const { act } = useBudgetPanel();
  return (
    <button type="button" class="name" title={title} onClick={() => act({ kind: 'open', id })}>
      {text}
    </button>
  );
}

export const totalInWords = (costs: readonly { readonly tokens: number }[]): string =>
  `${formatTokenEstimate(costs.reduce((sum, { tokens }) => sum + tokens, 0))} tokens`;

export const TokenCount = ({ tokens }: { tokens: number }): VNode => (
  <span class="tokens">
    {formatTokenEstimate(tokens)}
    <span class="unseen"> tokens</span>
  </span>
);

interface EntryProps {
  readonly entry: { readonly id: string; readonly title: string; readonly tokens: number; readonly prunable?: boolean };
  /** Whether it would be pruned with another entry. */
  readonly goes?: boolean | undefined;
  readonly children?: ComponentChildren;
}

export function EntryRow({ entry: { id, title, tokens, prunable = true }, goes, children }: EntryProps): VNode {
  const { choices, choose } = useBudgetPanel();
  const isTicked = choices.ticked.includes(id);
  return (
    <li class={`entry${isTicked || goes ? ' ticked' : ''}`}>
      <input
        type="checkbox"
        aria-label={title}
        title={prunable ? 'Tick to see what pruning it would free' : 'Your organisation manages this file'}
        checked={isTicked}
        disabled={!prunable}
        onChange={() => choose(({ ticked }) => ({ ticked: withItemToggled(ticked, id) }))}
      />
      <OpenFileButton id={id} text={title} />
      <span class="about">{children}</span>
      <TokenCount tokens={tokens} />
    </li>
  );
}

/** A file's length against the number of lines that Anthropic advises. */
export const FileLengthMeter = ({ file: { name, lines } }: { file: FileCost }): VNode => (
  <span class="advice">
    <Meter
      label={`Length of ${name}`}
      value={lines}
      limit={ADVISED_MAX_LINES}
      tone={lines > ADVISED_MAX_LINES ? 'advice' : 'plain'}
      text={`${count(lines, 'line')}, of an advised ${ADVISED_MAX_LINES}`}
    />
    <span aria-hidden="true">
      {formatNumber(lines)} / {ADVISED_MAX_LINES} lines
    </span>
  </span>
);

interface FoldedProps<T> {
  /** Names the list in the panel's choices. */
  readonly id: string;
  readonly label?: string;
  readonly items: readonly T[];
  readonly most: number;
  readonly row: (item: T) => VNode;
}

/** A list that shows its first few rows, and any that are ticked, until asked for all. */
export function CollapsibleList<T extends { readonly id: string }>({
  id,
  label,
  items,
  most,
  row,
}: FoldedProps<T>): VNode {
  const { choices, choose } = useBudgetPanel();
  // The "Show all" link takes a row itself, so it never hides just one.
  const isLong = items.length > most + 1;
  const isWhole = !isLong || choices.unfolded.includes(id);
  return (
    <>
      <ul aria-label={label}>
        {items.filter((item, at) => isWhole || at < most || choices.ticked.includes(item.id)).map(row)}
      </ul>
      {isLong && (
        <p class="more">
          <Button
            look="link"
            label={isWhole ? 'Show fewer' : `Show all ${formatNumber(items.length)}`}
            onClick={() => choose(({ unfolded }) => ({ unfolded: withItemToggled(unfolded, id) }))}
          />
        </p>
      )}
    </>
  );
}
