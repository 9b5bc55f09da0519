import { outlineOf } from '../../markdown/outline';
import type { Snapshot } from '../../model/snapshot';
import { Refusal, rewrite, type Plan } from '../../plan/plan';
import { validatePlan } from '../../plan/validate';
import { destinationFor, ruleHead, type Target } from '../destinations';
import { ignoreInGit } from '../git-ignore';
import { withTrigger } from '../placement';
import { inserted, spotAtEnd } from '../sections';

const HEADINGS = { project: 'Project instructions', local: 'Local instructions', global: 'Global instructions' };

/** Creates a rule, or a layer's instruction file. It chooses a file that doesn't stop an AGENTS.md from loading. */
export function planCreate(
  snapshot: Snapshot,
  to: Exclude<Target, { kind: 'file' }>,
): Plan & { readonly path: string } {
  const { setup } = snapshot;
  const { path, file } = destinationFor(snapshot, to);
  const heading = to.kind === 'rule' ? setup.machine.paths.basename(path, '.md') : HEADINGS[to.kind];
  const outline = outlineOf(file?.text ?? ruleHead((to.kind === 'rule' && to.paths) || []));
  if (outline.blocks.some((block) => block.kind !== 'comment')) {
    const why = snapshot.notLoaded.find((other) => other.path === path)?.reason ?? '';
    throw new Refusal(`${setup.label(path)} exists already. ${why}`.trim());
  }
  const change = rewrite(setup, path, 'destination', file, inserted(outline, spotAtEnd(outline), `# ${heading}`));
  const plan = validatePlan(snapshot, {
    title: `Create ${setup.label(path)}`,
    summary: `Created ${setup.label(path)}.`,
    changes: [change, ...(to.kind === 'local' ? ignoreInGit(setup, change.path) : [])],
    intent: { loads: [{ path, text: heading }] },
  });
  return { ...withTrigger(plan, path), path };
}
