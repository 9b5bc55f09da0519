// Refreshing rows without losing a click on one of them.
//
// A click reaches the extension host as a row's id, which the host looks up among the nodes that it was given. When a
// node is refreshed, the host forgets every node below it, the same objects or not, until the window has asked for them
// again, one level in each round trip. A command that arrives meanwhile gets `undefined` for its row.
//
// `TreeView.reveal` makes the host ask the provider for the ancestors of what is to be revealed, without the window. So
// each refresh is followed by reveals that teach the host its nodes again, before it reads its next message. What they
// reveal is a probe that has no tree item, so they fail before anything scrolls or expands.
import { setImmediate } from 'node:timers/promises';
import { commands, type TreeView } from 'vscode';
import type { TreeNode } from './nodes';

/** The host acts on a change of rows or of the message at once only if there was none for this long. */
export const HOST_DEBOUNCE_MS = 200;

/** Stands below `parent`, once that is known. */
export class RevealProbe {
  constructor(readonly parent: Promise<TreeNode | undefined>) {}
}

type View = Pick<TreeView<TreeNode | RevealProbe>, 'reveal'>;

async function revealProbe(view: View, parent: Promise<TreeNode | undefined>): Promise<void> {
  await view.reveal(new RevealProbe(parent), { select: false }).then(undefined, () => undefined);
}

/** Settles once the window has drawn the last refresh, which every reveal waits for. */
export const whenDrawn = (view: View): Promise<void> => revealProbe(view, Promise.resolve(undefined));

/**
 * Settles once the window has taken in all that was sent to it so far. It doesn't hold a refresh back for a view's first
 * rows, so if both reach it together, those rows can overwrite the refresh. Any question to the window does for waiting.
 */
export async function whenReceived(): Promise<void> {
  await setImmediate();
  await commands.getCommands(true);
}

/**
 * Calls `fire`, and then has the host learn each of `nodes` again with its siblings. Parents must come before their
 * children. The last refresh must be drawn, and at least `HOST_DEBOUNCE_MS` old.
 */
export async function refreshKeepingNodes(view: View, nodes: readonly TreeNode[], fire: () => void): Promise<void> {
  // The host forgets in promise callbacks. The next tick comes after those, and before any message.
  let previous = Promise.resolve().then(() => new Promise<void>((resolve) => process.nextTick(resolve)));
  // A reveal that began after `fire` would wait for the window, so all begin now, and each is held until its turn.
  for (const node of nodes) {
    previous = revealProbe(
      view,
      previous.then(() => node),
    );
  }
  fire();
  await previous;
}
