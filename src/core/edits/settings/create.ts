import { outlineOf } from '../../markdown/outline';
import type { Snapshot } from '../../model/snapshot';
import { Refusal, textFileChange, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { destinationFor, ruleFrontmatterFor, type DestinationChoice } from '../destinations';
import { ignoreInGit } from '../git-ignore';
import { withLoadTrigger } from '../placement';
import { insertionPointAtEnd, insertTextAt } from '../sections';

const HEADINGS = { project: 'Project instructions', local: 'Local instructions', global: 'Global instructions' };

/** Creates a rule, or a layer's instruction file. It chooses a file that doesn't stop an AGENTS.md from loading. */
export function planCreateInstructionFile(
  snapshot: Snapshot,
  to: Exclude<DestinationChoice, { kind: 'file' | 'agents' }>,
): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const { path, file } = destinationFor(snapshot, to);
  const heading = to.kind === 'rule' ? setup.machine.paths.basename(path, '.md') : HEADINGS[to.kind];
  const outline = outlineOf(file?.text ?? ruleFrontmatterFor((to.kind === 'rule' && to.paths) || []));
  if (outline.blocks.some((block) => block.kind !== 'comment')) {
    const why = snapshot.notLoaded.find((other) => other.path === path)?.reason ?? '';
    throw new Refusal(`${setup.label(path)} exists already. ${why}`.trim());
  }
  const change = textFileChange(
    setup,
    path,
    'destination',
    file,
    insertTextAt(outline, insertionPointAtEnd(outline), `# ${heading}`),
  );
  const plan = validatePlan(snapshot, {
    title: `Create ${setup.label(path)}`,
    summary: `Created ${setup.label(path)}.`,
    changes: [change, ...(to.kind === 'local' ? ignoreInGit(setup, change.path) : [])],
    intent: { loads: [{ path, text: heading }] },
  });
  return { ...withLoadTrigger(plan, path), path };
}
