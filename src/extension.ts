// Starts the bundle of `editor/wiring.ts`.
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { ExtensionContext } from 'vscode';
import type { wire } from './editor/wiring';
import { compiled } from './host/state/compiled';

/** By then, most of the code that a start needs has run. */
const KEEP_AFTER_MS = 5000;

export async function activate(context: ExtensionContext): Promise<void> {
  const began = performance.now();
  const { run, keep } = compiled(join(__dirname, 'editor.js'), 'start');
  void setTimeout(KEEP_AFTER_MS, undefined, { ref: false }).then(keep);
  // Other extensions get a turn between the steps of a start, here and in `wire`.
  await setTimeout();
  await (run() as { wire: typeof wire }).wire(context, began);
}
