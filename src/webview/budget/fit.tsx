import type { VNode } from 'preact';
import { FIT_STEPS, FIT_TARGET_FRACTION, isWithinBudget } from '../../core/loading/limits';
import type { FitPreview } from '../../protocol/panels';
import { withItemToggled } from '../connection';
import { Button, InlineMessage } from '../controls';
import { useBudgetPanel } from './panel';

/** Every step but archiving. */
export const DEFAULT_FIT_STEPS = FIT_STEPS.slice(0, -1);

const TARGET = `${FIT_TARGET_FRACTION * 100}% of both limits`;

/** The steps of Fit to Budget for one index. The meters above show their outcome. */
export function FitToBudgetForm({ proposal }: { proposal: FitPreview }): VNode {
  const { choices, choose, act } = useBudgetPanel();
  const { store, chosen = [] } = choices.fit ?? { store: proposal.store };
  const close = <Button label="Cancel" onClick={() => choose({ fit: undefined })} />;
  if (proposal.kind === 'refused') {
    return (
      <div class="fit">
        <InlineMessage tone="info">{proposal.message}</InlineMessage>
        <div class="actions">{close}</div>
      </div>
    );
  }
  const { steps, size, questions, isIdle } = proposal;
  const isCurrent = proposal.chosen.join() === chosen.join();
  const archives = steps.some(({ step, isChosen }) => step === 'archive' && isChosen);
  const safety = archives ? 'Undo brings back what is archived.' : 'Every sentence stays in the store.';
  return (
    <div class="fit" role="group" aria-labelledby={`${store}-fit`} aria-busy={!isCurrent}>
      <h3 id={`${store}-fit`}>Fit to budget</h3>
      <ul>
        {steps.map(({ step, title, about }) => (
          <li key={step}>
            <label>
              <input
                type="checkbox"
                checked={chosen.includes(step)}
                onChange={() => choose({ fit: { store, chosen: withItemToggled(chosen, step) } })}
              />
              <span>
                {title}
                {about && <span class="quiet">{about}</span>}
              </span>
            </label>
          </li>
        ))}
      </ul>
      <div role="status">
        {isWithinBudget(size) ? (
          <InlineMessage tone="check">
            The index ends within {TARGET}. {safety}
          </InlineMessage>
        ) : (
          <InlineMessage tone="warning">These steps don't bring it within {TARGET}.</InlineMessage>
        )}
        {questions.map((question) => (
          <InlineMessage tone="warning">{question}</InlineMessage>
        ))}
      </div>
      <div class="actions">
        <Button look="primary" label="Apply" disabled={!isCurrent || isIdle} onClick={() => act({ kind: 'fit' })} />
        <Button label="Show Diff" disabled={!isCurrent || isIdle} onClick={() => act({ kind: 'fitDiff' })} />
        {close}
      </div>
    </div>
  );
}
