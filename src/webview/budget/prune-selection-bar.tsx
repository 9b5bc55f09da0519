import type { VNode } from 'preact';
import { count, formatList, formatTokenEstimate, quotedTitles } from '../../core/base/words';
import type { Budget } from '../../core/features/budget/budget';
import type { PruneForecast } from '../../core/features/budget/forecast';
import type { BudgetProtocol } from '../../protocol/panels';
import { Button, InlineMessage } from '../controls';
import { useBudgetPanel } from './panel';

function forecastSentences(
  budget: Budget,
  { tokens, indexes }: Extract<PruneForecast, { kind: 'forecast' }>,
): string[] {
  const saved = budget.tokens - tokens;
  const sentences = indexes.flatMap((after) => {
    const before = budget.indexes.find(({ id }) => id === after.id);
    if (!before) return [];
    const lines = before.lines - after.lines;
    const freed = [
      ...(lines > 0 ? [count(lines, 'line')] : []),
      count(before.characters - after.characters, 'character'),
    ];
    const back = before.entries.filter(({ id }) => after.returning.includes(id));
    const verb = back.length === 1 ? 'comes' : 'come';
    return [
      `Frees ${formatList(freed)} of ${before.isSubagent ? `the index of ${before.name}` : 'the index'}.`,
      ...(back.length > 0 ? [`${quotedTitles(back)} ${verb} back above the cut.`] : []),
      ...(after.stillCut > 0 ? [`${count(after.stillCut, 'entry stays', 'entries stay')} past the cut.`] : []),
    ];
  });
  const direction = saved > 0 ? 'less' : 'more';
  const cost = `${formatTokenEstimate(Math.abs(saved))} tokens`;
  return [...sentences, saved === 0 ? 'Every start costs the same.' : `Every start costs ${cost} ${direction}.`];
}

/**
 * Moves the focus to a ticked checkbox first. Both buttons disappear after a click, and the focus would be lost with
 * them.
 */
function keepingFocus(work: () => void): void {
  document.querySelector<HTMLElement>('.ticked input')?.focus({ preventScroll: true });
  work();
}

interface Props {
  readonly budget: Budget;
  readonly forecast: BudgetProtocol['parts']['forecast'] | undefined;
}

/** What pruning the ticked entries would do. It is always in the page, so that screen readers hear it change. */
export function PruneSelectionBar({ budget, forecast }: Props): VNode {
  const { choices, choose, act } = useBudgetPanel();
  const ids = [...choices.ticked];
  const isCurrent = forecast?.ticked.join() === ids.join();
  return (
    <footer class={ids.length > 0 ? 'shown' : undefined}>
      <div role="status" aria-busy={ids.length > 0 && !isCurrent}>
        {ids.length > 0 && forecast?.kind === 'refused' && (
          <InlineMessage tone="warning">{forecast.message}</InlineMessage>
        )}
        {ids.length > 0 && forecast?.kind === 'forecast' && (
          <>
            <p>{forecastSentences(budget, forecast).join(' ')}</p>
            {forecast.questions.map((question) => (
              <InlineMessage tone="warning">{question}</InlineMessage>
            ))}
          </>
        )}
      </div>
      {ids.length > 0 && (
        <div class="actions">
          <Button
            look="primary"
            icon="prune"
            label={`Prune ${count(ids.length, 'Entry', 'Entries')}`}
            disabled={isCurrent && forecast.kind === 'refused'}
            onClick={() => keepingFocus(() => act({ kind: 'prune', ids }))}
          />
          <Button label="Clear" onClick={() => keepingFocus(() => choose({ ticked: [] }))} />
        </div>
      )}
    </footer>
  );
}
