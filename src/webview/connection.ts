import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { FromPanel, PanelProtocol, ToPanel } from '../protocol/panels';

const editor = acquireVsCodeApi<object>();

// The benchmark reads this and the other marks.
performance.mark('loaded');

/** Keeps a value while the page is hidden or the window reloads. */
export const saveWebviewState = (key: string, value: unknown): void =>
  void editor.setState({ ...editor.getState(), [key]: value });

export const readWebviewState = (key: string): unknown =>
  (editor.getState() as Record<string, unknown> | undefined)?.[key];

/** Changes some fields of a state. It takes those fields, or a function that gives them for the current state. */
export type StateUpdater<State> = (change: Partial<State> | ((state: State) => Partial<State>)) => void;

/**
 * Like `useState`, for what the user has chosen in a panel. The state outlasts hiding the page and reloading the
 * window.
 */
export function usePersistedState<State extends object>(defaults: State): [State, StateUpdater<State>] {
  const [state, setState] = useState({ ...defaults, ...(readWebviewState('choices') as Partial<State> | undefined) });
  useLayoutEffect(() => saveWebviewState('choices', state), [state]);
  return [state, (change) => setState((old) => ({ ...old, ...(typeof change === 'function' ? change(old) : change) }))];
}

/** Asks the extension for what `query` describes, and gives its latest answer. */
export function useExtensionQuery<P extends PanelProtocol>(
  query: P['query'],
  onNotice: (notice: P['notice']) => void,
): { parts: Partial<P['parts']>; act: (action: P['action']) => void } {
  const [parts, setParts] = useState<Partial<P['parts']>>({});
  const fresh = useRef(true);
  const post = (message: FromPanel<P>): void => editor.postMessage(message);
  const latest = useRef(onNotice);
  latest.current = onNotice;

  useLayoutEffect(() => {
    const receive = ({ data, origin }: MessageEvent<ToPanel<P>>): void => {
      if (origin !== window.origin) return;
      if (data.kind === 'notice') return latest.current(data.notice);
      performance.mark('data');
      setParts((old) => ({ ...old, ...data.parts }));
    };
    window.addEventListener('message', receive);
    return () => window.removeEventListener('message', receive);
  }, []);
  useLayoutEffect(() => {
    post({ kind: 'query', fresh: fresh.current, query });
    fresh.current = false;
  }, [JSON.stringify(query)]);
  return { parts, act: (action) => post({ kind: 'act', action }) };
}

/** The list without `item` if it has it, and otherwise with it. */
export const withItemToggled = <T>(items: readonly T[], item: T): T[] =>
  items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
