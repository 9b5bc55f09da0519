import { render, type VNode } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import type { Budget } from '../../core/features/budget/budget';
import type { BudgetProtocol } from '../../protocol/panels';
import '../base.css';
import { keep, kept, useChoices, useExtension } from '../connection';
import { Button, Note } from '../controls';
import './budget.css';
import { GENTLE_STEPS } from './fit';
import { IndexCard } from './index-card';
import { OnDemand, Reading } from './on-demand';
import { PanelContext, type Choices } from './panel';
import { Overview, StartupFiles } from './startup';
import { TickBar } from './tick-bar';

const tickableIds = ({ startup, indexes }: Budget): Set<string> =>
  new Set(
    [...startup.flatMap(({ sections }) => sections), ...indexes.flatMap(({ entries }) => entries)].map(({ id }) => id),
  );

/**
 * On a checkbox, the arrow keys go to the next one, and Delete prunes what is ticked. Gives whether the focus moved.
 */
function handleCheckboxKey({ key, target }: KeyboardEvent, prune: () => void): boolean {
  const boxes = [...document.querySelectorAll<HTMLInputElement>('.entry input:enabled')];
  const at = boxes.findIndex((box) => box === target);
  const next = at < 0 ? undefined : { ArrowDown: boxes[at + 1], ArrowUp: boxes[at - 1] }[key];
  if (at >= 0 && (key === 'Delete' || key === 'Backspace')) prune();
  next?.focus();
  return next !== undefined;
}

/** The Budget panel's page. It sends the user's choices to the extension, and shows the answer. */
function BudgetPanel(): VNode | null {
  const [choices, choose] = useChoices<Choices>({ ticked: [], unfolded: [], order: 'cost' });
  const [wanted, setWanted] = useState<{ id: string }>();
  const { parts, act } = useExtension<BudgetProtocol>({ ticked: [...choices.ticked], fit: choices.fit }, (notice) => {
    if (notice.kind === 'pruned') choose({ ticked: [] });
    else if (notice.kind === 'fitted') choose({ fit: undefined });
    else setWanted({ id: 'id' in notice ? notice.id : 'reading' });
    if (notice.kind === 'fit') choose({ ticked: [], fit: { store: notice.id, chosen: GENTLE_STEPS } });
  });
  const { budget, reading, forecast, proposal } = parts;

  // An entry that has changed or gone is no longer the one that was ticked.
  useEffect(() => {
    const known = budget && tickableIds(budget);
    if (known) choose(({ ticked }) => ({ ticked: ticked.filter((id) => known.has(id)) }));
  }, [budget]);
  useLayoutEffect(() => {
    if (!budget) return undefined;
    const remember = (): void => keep('scroll', scrollY);
    scrollTo(0, Number(kept('scroll') ?? 0));
    addEventListener('scrollend', remember);
    return () => removeEventListener('scrollend', remember);
  }, [budget === undefined]);
  useEffect(() => {
    const section = wanted && document.getElementById(wanted.id);
    section?.focus({ preventScroll: true });
    section?.scrollIntoView({ block: 'start' });
  }, [wanted]);

  if (!budget) return null;
  const expected = choices.ticked.length > 0 && forecast?.kind === 'forecast' ? forecast.indexes : [];
  const pruneTicked = (): void => {
    if (choices.ticked.length > 0) act({ kind: 'prune', ids: [...choices.ticked] });
  };
  return (
    <PanelContext.Provider value={{ choices, choose, act }}>
      <main
        tabIndex={-1}
        onKeyDown={(event) => {
          if (handleCheckboxKey(event, pruneTicked)) event.preventDefault();
        }}
      >
        <Overview budget={budget} />
        {budget.indexes
          .filter(({ isCut, remark }) => isCut && !remark)
          .map(({ id, name }) => (
            <div class="shortcut">
              <Note tone="warning">
                The index of {name} is cut.{' '}
                <Button look="link" label="See what is left out" onClick={() => setWanted({ id })} />
              </Note>
            </div>
          ))}
        <div class="columns">
          <StartupFiles files={budget.startup} />
          <div class="indexes">
            {budget.indexes.map((index) => (
              <IndexCard
                key={index.id}
                index={index}
                forecast={expected.find(({ id }) => id === index.id)}
                proposal={choices.fit?.store === index.id && proposal?.store === index.id ? proposal : undefined}
              />
            ))}
          </div>
          <div class="later">
            <OnDemand files={budget.onDemand} />
            <Reading reading={reading} />
          </div>
        </div>
      </main>
      <TickBar budget={budget} forecast={forecast} />
    </PanelContext.Provider>
  );
}

render(<BudgetPanel />, document.body.appendChild(document.createElement('div')));
