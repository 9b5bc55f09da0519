import { outlineOf } from '../markdown/outline';
import type { Snapshot } from '../snapshot';
import { destinationFor } from './destinations';
import { ignoreInGit } from './git-ignore';
import { Refusal, rewrite, type Plan } from './plan';
import { reviewed } from './review';
import { inserted, spotAtEnd } from './sections';

const HEADINGS = { project: 'Project instructions', local: 'Local instructions', global: 'Global instructions' };

/** Starts a layer's instructions, in a file that leaves AGENTS.md switched on. */
export function planCreate(snapshot: Snapshot, kind: keyof typeof HEADINGS): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const { path, file } = destinationFor(snapshot, { kind });
  const outline = outlineOf(file?.text ?? '');
  if (outline.blocks.some((block) => block.kind !== 'comment')) {
    const why = snapshot.notLoaded.find((other) => other.path === path)?.reason ?? '';
    throw new Refusal(`${setup.label(path)} exists already. ${why}`.trim());
  }
  const change = rewrite(
    setup,
    path,
    'destination',
    file,
    inserted(outline, spotAtEnd(outline), `# ${HEADINGS[kind]}`),
  );
  const plan = reviewed(snapshot, {
    title: `Create ${setup.label(path)}`,
    summary: `Created ${setup.label(path)}.`,
    changes: [change, ...(kind === 'local' ? ignoreInGit(setup, change.path) : [])],
    questions: [],
    remarks: [],
  });
  return { ...plan, path };
}
