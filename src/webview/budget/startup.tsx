import type { VNode } from 'preact';
import { LAYER_NAMES } from '../../core/base/layers';
import { approximately, count, dotted } from '../../core/base/words';
import type { Budget } from '../../core/features/budget/budget';
import type { FileCost } from '../../core/features/budget/file-costs';
import { ADVISED_LINES } from '../../core/loading/limits';
import { Button, Note } from '../controls';
import { usePanel } from './panel';
import { AdviceMeter, EntryRow, Folded, Name, Tokens } from './rows';

function Bar({ files }: { files: readonly FileCost[] }): VNode {
  const layers = Object.entries(LAYER_NAMES).flatMap(([layer, name]) => {
    const own = files.filter((file) => file.layer === layer);
    return own.length > 0 ? [{ layer, name, tokens: own.reduce((sum, { tokens }) => sum + tokens, 0) }] : [];
  });
  const words = files.map(({ location, tokens }) => `${location}, ${approximately(tokens)} tokens`);
  return (
    <>
      <div
        class={`bar${files.length > 40 ? ' crowded' : ''}`}
        role="img"
        aria-label={`In load order: ${words.join('; ')}`}
      >
        {files.map(({ layer, name, tokens }, at) => (
          <span class={layer} style={{ flexGrow: tokens }} title={`${at + 1}. ${words[at] ?? ''}`}>
            <b>{at + 1}</b>
            <i>{name}</i>
          </span>
        ))}
      </div>
      <ul class="layers">
        {layers.map(({ layer, name, tokens }) => (
          <li class={layer}>
            {name} <Tokens tokens={tokens} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** The panel's heading: the tokens at every start, and a bar with each file's share. */
export function Overview({ budget: { tokens, startup, folder, allOff } }: { budget: Budget }): VNode {
  const { act } = usePanel();
  const isEmpty = startup.length === 0;
  return (
    <header>
      <div class="headline">
        <div>
          <h1>
            {isEmpty ? <b>Nothing loads at start</b> : [<b>{approximately(tokens)}</b>, ' tokens at every start']}
          </h1>
          <p class="quiet">
            {dotted(
              folder ?? 'No folder is open',
              !isEmpty && `${count(startup.length, 'file')}, in load order · tokens are estimates`,
            )}
          </p>
        </div>
        {!isEmpty && <Button icon="eye" label="Show What Claude Sees" onClick={() => act({ kind: 'startupText' })} />}
      </div>
      {!isEmpty && <Bar files={startup} />}
      {allOff && <Note tone="warning">{allOff} is set, so Claude Code loads no memory.</Note>}
      {isEmpty && !allOff && <Note tone="info">In Claude Code, run /init or ask it to remember something.</Note>}
    </header>
  );
}

export function StartupFiles({ files }: { files: readonly FileCost[] }): VNode | null {
  if (files.length === 0) return null;
  return (
    <section aria-labelledby="startup-title">
      <h2 id="startup-title">At start</h2>
      <p class="quiet">
        Tick a part to see what pruning it would free. Instruction files load whole, but Anthropic advises at most{' '}
        {ADVISED_LINES} lines each.
      </p>
      <ol>
        {files.map((file, at) => (
          <li key={file.id} class={`file ${file.layer}`}>
            <div class="entry">
              <span class="number">{at + 1}</span>
              <Name id={file.id} text={file.name} title={file.location} />
              <span class="about">{LAYER_NAMES[file.layer]}</span>
              {file.layer !== 'auto' && <AdviceMeter file={file} />}
              <Tokens tokens={file.tokens} />
            </div>
            {file.layer !== 'auto' && file.lines > ADVISED_LINES && (
              <Note tone="info">
                Claude follows shorter files better. Consider moving a section into a rule with paths.
              </Note>
            )}
            {file.sections.length > 0 && (
              <Folded
                id={file.id}
                label={`Costliest parts of ${file.name}`}
                items={file.sections}
                most={3}
                row={(section) => (
                  <EntryRow key={section.id} entry={section}>
                    <span class="share">
                      <span style={{ width: `${Math.min(100, (100 * section.tokens) / file.tokens)}%` }} />
                    </span>
                  </EntryRow>
                )}
              />
            )}
          </li>
        ))}
      </ol>
    </section>
  );
}
