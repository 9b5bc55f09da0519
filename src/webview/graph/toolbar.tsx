import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatNumber } from '../../core/base/words';
import type { StateUpdater } from '../connection';
import { Button } from '../controls';
import { bestMatchingNode, type FilteredGraph, type GraphViewState } from './filtered-graph';

interface Props {
  readonly scene: FilteredGraph;
  /** The text that `scene` is filtered by, which is a moment behind what is typed. */
  readonly matchedText: string;
  readonly choices: GraphViewState;
  readonly choose: StateUpdater<GraphViewState>;
}

const MAX_FILTER_LENGTH = 200;

export const NO_FILTERS = { text: '', types: [], standings: [], onlyFlagged: false, focus: undefined } as const;

export function GraphToolbar({ scene, matchedText, choices, choose }: Props): VNode {
  const { stores, store, nodes } = scene.graph;
  const search = useRef<HTMLInputElement>(null);
  const focus = scene.byId.get(scene.focus ?? '');
  const isNarrowed = scene.isFiltered || focus !== undefined;

  // Enter selects the best match once the matches for its text have come.
  const [entered, setEntered] = useState<string>();
  useLayoutEffect(() => {
    if (entered?.trim() !== matchedText.trim()) return;
    setEntered(undefined);
    choose((old) => ({ selected: bestMatchingNode(scene, entered)?.id ?? old.selected }));
  }, [entered, matchedText]);

  return (
    <div class="toolbar">
      {stores.length > 1 && store !== undefined && (
        <select
          aria-label="Store"
          value={store}
          onChange={({ currentTarget }) => choose({ ...NO_FILTERS, store: currentTarget.value, selected: undefined })}
        >
          {stores.map(({ id, name, topics }) => (
            <option value={id}>{`${name} (${formatNumber(topics)})`}</option>
          ))}
        </select>
      )}
      <input
        ref={search}
        type="search"
        aria-label="Filter by text"
        placeholder="Filter by text"
        maxLength={MAX_FILTER_LENGTH}
        value={choices.text}
        onInput={({ currentTarget }) => {
          setEntered(undefined);
          choose({ text: currentTarget.value.slice(0, MAX_FILTER_LENGTH) });
        }}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && setEntered(currentTarget.value)}
      />
      <span class="narrowed">
        <span role="status">
          {isNarrowed &&
            `${formatNumber(scene.lit.length)} of ${formatNumber(nodes.length)}${focus ? `, around ${focus.label}` : ''}`}
        </span>
        {isNarrowed && (
          <Button
            look="link"
            label="Show all"
            onClick={() => {
              search.current?.focus();
              choose(NO_FILTERS);
            }}
          />
        )}
      </span>
      <label>
        <input
          type="checkbox"
          checked={choices.instructions}
          onChange={() => choose({ instructions: !choices.instructions })}
        />
        Instruction files
      </label>
      <Button
        look="tool"
        icon="list"
        label="Show as List"
        pressed={choices.asList}
        onClick={() => choose({ asList: !choices.asList })}
      />
    </div>
  );
}
