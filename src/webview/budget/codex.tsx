import type { VNode } from 'preact';
import type { CodexCost, CodexFileRow } from '../../core/features/budget/codex-costs';
import { InlineMessage } from '../controls';
import { CollapsibleList, OpenFileButton } from './rows';

const Files = ({ id, files }: { id: string; files: readonly CodexFileRow[] }): VNode => (
  <CollapsibleList
    id={id}
    items={files}
    most={6}
    row={(file) => (
      <li key={`${file.layer} ${file.id}`} class={`conditional ${file.layer}`}>
        <div class="entry">
          <span class="ring" />
          <OpenFileButton id={file.id} text={file.name} />
          <span class="about">{file.size}</span>
        </div>
        {file.why && <p class="quiet">{file.why}</p>}
      </li>
    )}
  />
);

/** What Codex gets, and the files that it passes over on the way to the file in the active editor. */
export const CodexFiles = ({ codex: { problems, total, limit, loaded, notLoaded } }: { codex: CodexCost }): VNode => (
  <section aria-labelledby="codex-title">
    <h2 id="codex-title">What Codex loads</h2>
    {problems.map((problem) => (
      <InlineMessage key={problem} tone="warning">
        {problem}
      </InlineMessage>
    ))}
    <p>
      {problems.length > 0 ? 'Otherwise, Codex would get' : 'Codex gets'} {total} at the start. Reading a file adds
      nothing.
    </p>
    <div class="adds">
      <Files id="codex-loaded" files={loaded} />
    </div>
    <p class="quiet">{limit}</p>
    {notLoaded.length > 0 && (
      <div class="misses">
        <h3>Not loaded</h3>
        <Files id="codex-not-loaded" files={notLoaded} />
      </div>
    )}
  </section>
);
