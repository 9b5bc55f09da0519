// The worker's side of the Budget and Graph panels.
import * as v from 'valibot';
import type { FileLine } from '../../core/base/text';
import { Refusal } from '../../core/plan/plan';
import { maskSecretsDeep } from '../../core/secrets/secrets';
import type { FromPanel, PanelName, PanelProtocol, PanelState, ToPanel } from '../../protocol/panels';
import { editor, handleEditorCalls } from '../services/editor';
import { knownSecrets } from '../services/masking';
import { showFailure } from '../services/messages';

interface PanelSpec<P extends PanelProtocol> {
  readonly name: PanelName;
  readonly messages: v.GenericSchema<unknown, FromPanel<P>>;
  parts(query: P['query']): P['parts'];
  act(action: P['action']): unknown;
  /** A notice that was on its way is lost with the page. */
  onHide?(): void;
}

/** A panel of which a window has at most one. It does no work while it is hidden. */
export interface PanelController<P extends PanelProtocol> {
  readonly isOpen: boolean;
  show(isBeside?: boolean): void;
  /** Sends what has changed. */
  update(): void;
  /** A hidden panel gets the last notice when it is next shown. */
  notify(notice: P['notice']): void;
  /** Opens a file without covering the panel. */
  openBeside(place: FileLine): Promise<void>;
}

/** What a panel knows can be a moment behind the disk, so what it names may be gone. */
export function requireStillThere<T>(found: T | undefined): T {
  if (found === undefined) {
    throw new Refusal('That has changed on disk, so nothing was done. Look at it again and retry.');
  }
  return found;
}

const listeners = new Map<PanelName, { setState(state: PanelState): void; receive(data: unknown): Promise<void> }>();

handleEditorCalls({
  panelChanged: (name, state) => listeners.get(name)?.setState(state),
  panelMessage: async (name, data) => listeners.get(name)?.receive(data).catch(showFailure),
});

export function createPanelController<P extends PanelProtocol>(spec: PanelSpec<P>): PanelController<P> {
  const { name } = spec;
  let state: PanelState = 'closed';
  /** Missing until the page has loaded, which it does anew each time that it is shown. */
  let page: { query: P['query']; readonly sent: Map<string, string> } | undefined;
  let waiting: P['notice'] | undefined;
  let soon: NodeJS.Immediate | undefined;

  const post = (message: ToPanel<P>): void => void editor.postToPanel(name, message);

  function send(): void {
    if (!page || state !== 'visible') return;
    const { query, sent } = page;
    const changed = Object.entries(maskSecretsDeep(spec.parts(query), knownSecrets())).filter(([key, part]) => {
      const before = sent.get(key);
      sent.set(key, JSON.stringify(part));
      return before !== sent.get(key);
    });
    if (changed.length > 0) post({ kind: 'parts', parts: Object.fromEntries(changed) as Partial<P['parts']> });
    if (waiting !== undefined) post({ kind: 'notice', notice: waiting });
    waiting = undefined;
  }

  /** Queries that pile up while one is answered get one answer. */
  function update(): void {
    clearImmediate(soon);
    soon = setImmediate(send);
  }

  listeners.set(name, {
    setState(next) {
      const wasVisible = state === 'visible';
      state = next;
      if (next === 'visible') return update();
      page = undefined;
      if (next === 'closed') waiting = undefined;
      else if (wasVisible) spec.onHide?.();
    },
    async receive(data) {
      const { success, output } = v.safeParse(spec.messages, data);
      if (!success) return;
      if (output.kind === 'act') {
        await spec.act(output.action);
        return;
      }
      page = { query: output.query, sent: output.fresh || !page ? new Map<string, string>() : page.sent };
      update();
    },
  });
  return {
    get isOpen() {
      return state !== 'closed';
    },
    show(isBeside = false) {
      // It counts as open from now on, although the editor has yet to say so.
      if (state === 'closed') state = 'hidden';
      void editor.showPanel(name, isBeside);
    },
    update,
    notify(notice) {
      waiting = notice;
      update();
    },
    openBeside: (place) => editor.openBesidePanel(name, place),
  };
}
