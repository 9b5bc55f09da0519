import type { VNode } from 'preact';
import type { FileReadCost, OnDemandFileCost } from '../../core/features/budget/budget';
import { Button } from '../controls';
import { useBudgetPanel } from './panel';
import { CollapsibleList, FileLengthMeter, OpenFileButton, TokenCount, totalInWords } from './rows';

const Files = ({ id, files, meters }: { id: string; files: readonly OnDemandFileCost[]; meters?: boolean }): VNode => (
  <CollapsibleList
    id={id}
    items={files}
    most={6}
    row={(file) => (
      <li key={file.id} class={`conditional ${file.layer}`}>
        <div class="entry">
          <span class="ring" />
          <OpenFileButton id={file.id} text={file.name} title={file.location} />
          <span class="about" />
          {meters && <FileLengthMeter file={file} />}
          <TokenCount tokens={file.tokens} />
        </div>
        <p class="quiet">{file.why}</p>
      </li>
    )}
  />
);

export const OnDemandFiles = ({ files }: { files: readonly OnDemandFileCost[] }): VNode | null =>
  files.length === 0 ? null : (
    <section aria-labelledby="on-demand-title">
      <h2 id="on-demand-title">On demand</h2>
      <p class="quiet">Not in the bar. Up to {totalInWords(files)} may be added as Claude reads files.</p>
      <Files id="on-demand" files={files} meters />
    </section>
  );

function AddedFiles({ reading: { name, outside, adds, misses } }: { reading: FileReadCost }): VNode {
  const { act } = useBudgetPanel();
  return (
    <>
      <p>
        Reading <code>{name}</code> adds {adds.length > 0 ? totalInWords(adds) : 'nothing'}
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
export const ActiveFileCost = ({ reading }: { reading: FileReadCost | null | undefined }): VNode => (
  <section id="reading" tabIndex={-1} aria-labelledby="reading-title">
    <h2 id="reading-title">What loads for this file</h2>
    {reading ? (
      <AddedFiles reading={reading} />
    ) : (
      <p class="quiet">Open a file to see the nested files and rules that reading it adds.</p>
    )}
  </section>
);
