// Starts the bundle of `editor/wiring.ts`.
import { join } from 'node:path';
import type { ExtensionContext } from 'vscode';
import type { wire } from './editor/wiring';
import { runCompiled } from './host/writing/compiled';

/** By then, most of the code that a start needs has run. */
const KEEP_AFTER_MS = 5000;

export function activate(context: ExtensionContext): Promise<void> {
  const began = performance.now();
  const { exports, keep } = runCompiled(join(__dirname, 'editor.js'), 'start');
  setTimeout(keep, KEEP_AFTER_MS).unref();
  return (exports as { wire: typeof wire }).wire(context, began);
}
