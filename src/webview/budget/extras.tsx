import type { VNode } from 'preact';
import type { ExtraCost } from '../../core/features/budget/extra-costs';
import { CollapsibleList, OpenFileButton, TokenCount, totalInWords } from './rows';

/** What skills, commands, subagents and the output style add to every start. */
export function StartupExtras({ extras }: { extras: readonly ExtraCost[] }): VNode | null {
  if (extras.length === 0) return null;
  return (
    <section id="extras" tabIndex={-1} aria-labelledby="extras-title">
      <h2 id="extras-title">Also at every start</h2>
      <p class="quiet">
        Not in the total. Claude gets the description of each skill, command and subagent, and the whole output style.
        That adds {totalInWords(extras)}.
      </p>
      <CollapsibleList
        id="extras"
        items={extras}
        most={6}
        row={({ id, name, about, location, tokens }) => (
          <li key={id} class="entry">
            <OpenFileButton id={id} text={name} title={location} />
            <span class="about">{about}</span>
            <TokenCount tokens={tokens} />
          </li>
        )}
      />
    </section>
  );
}
