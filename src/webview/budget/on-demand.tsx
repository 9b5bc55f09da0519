import type { VNode } from 'preact';
import { approximately } from '../../core/base/words';
import type { ConditionalFile, ReadingCost } from '../../core/features/budget/budget';
import { Button } from '../controls';
import { usePanel } from './panel';
import { AdviceMeter, Folded, Name, Tokens } from './rows';

const total = (files: readonly ConditionalFile[]): string =>
  `${approximately(files.reduce((sum, { tokens }) => sum + tokens, 0))} tokens`;

const Files = ({ id, files, meters }: { id: string; files: readonly ConditionalFile[]; meters?: boolean }): VNode => (
  <Folded
    id={id}
    items={files}
    most={6}
    row={(file) => (
      <li key={file.id} class={`conditional ${file.layer}`}>
        <div class="entry">
          <span class="ring" />
          <Name id={file.id} text={file.name} title={file.location} />
          <span class="about" />
          {meters && <AdviceMeter file={file} />}
          <Tokens tokens={file.tokens} />
        </div>
        <p class="quiet">{file.why}</p>
      </li>
    )}
  />
);

export const OnDemand = ({ files }: { files: readonly ConditionalFile[] }): VNode | null =>
  files.length === 0 ? null : (
    <section aria-labelledby="on-demand-title">
      <h2 id="on-demand-title">On demand</h2>
      <p class="quiet">Not in the bar. Up to {total(files)} may be added as Claude reads files.</p>
      <Files id="on-demand" files={files} meters />
    </section>
  );

function AddedFiles({ reading: { name, outside, adds, misses } }: { reading: ReadingCost }): VNode {
  const { act } = usePanel();
  return (
    <>
      <p>
        Reading <code>{name}</code> adds {adds.length > 0 ? total(adds) : 'nothing'}
        {outside ? ', since it is outside the folder that Claude starts in.' : '.'}{' '}
        {adds.length > 0 && <Button look="link" label="Show the text" onClick={() => act({ kind: 'startupText' })} />}
      </p>
      {adds.length > 0 && (
        <div class="adds">
          <Files id="adds" files={adds} />
        </div>
      )}
      {misses.length > 0 && (
        <div class="misses">
          <h3>Rules that don't apply</h3>
          <Files id="misses" files={misses} />
        </div>
      )}
    </>
  );
}

/** What loads when Claude reads the file in the active editor. */
export const Reading = ({ reading }: { reading: ReadingCost | null | undefined }): VNode => (
  <section id="reading" tabIndex={-1} aria-labelledby="reading-title">
    <h2 id="reading-title">What loads for this file</h2>
    {reading ? (
      <AddedFiles reading={reading} />
    ) : (
      <p class="quiet">Open a file to see the nested files and rules that reading it adds.</p>
    )}
  </section>
);
