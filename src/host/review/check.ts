// A review as the command line gives it. While nothing that it rests on has changed, the last one stands.
import * as v from 'valibot';
import type { Machine } from '../../core/base/machine';
import { HOUR } from '../../core/base/words';
import { RULE_NAMES, type Rule } from '../../core/checks/shared/rules';
import { openProject } from '../../core/loading/project';
import { gitIn } from '../git/git';
import { standingOf } from '../git/standing';
import type { Cache } from '../state/cache';
import { recalled } from './recall';

/** It is stored, so it has no fix's action, which could hold a secret. */
const outcome = v.object({
  findings: v.array(
    v.object({
      rule: v.picklist(RULE_NAMES),
      severity: v.picklist(['error', 'warning', 'hint']),
      path: v.string(),
      label: v.string(),
      line: v.number(),
      column: v.number(),
      message: v.string(),
      fixes: v.array(v.string()),
    }),
  ),
  skipped: v.array(v.object({ rules: v.array(v.picklist(RULE_NAMES)), reason: v.string() })),
  kept: v.number(),
  files: v.number(),
});
type Outcome = v.InferOutput<typeof outcome>;

interface Request {
  readonly folder: string;
  readonly rules: readonly Rule[];
  readonly opensOutside: boolean;
}

async function checkAnew(machine: Machine, cache: Cache, { folder, rules, opensOutside }: Request): Promise<Outcome> {
  const [{ takeSnapshot }, { review }, { findStart }] = await Promise.all([
    import('../../core/model/snapshot'),
    import('./review'),
    import('../machine/start'),
  ]);
  const snapshot = takeSnapshot(machine, await findStart(machine, folder), () => opensOutside);
  const checkOptions = { cache, signal: undefined, mayRunGit: true, progress: () => undefined };
  const { findings, skipped, files } = await review(snapshot, rules, checkOptions);
  const open = findings.filter(({ isKept }) => !isKept);
  return {
    findings: open.map(({ rule, severity, path, line, column, message, fixes }) => ({
      rule,
      severity,
      path,
      label: snapshot.setup.label(path),
      line,
      column,
      message,
      fixes: fixes.map(({ title }) => title),
    })),
    skipped: skipped.map((one) => ({ ...one, rules: [...one.rules] })),
    kept: findings.length - open.length,
    files,
  };
}

export function checkFolder(machine: Machine, cache: Cache, request: Request): Promise<Outcome> {
  const { disk, env, home, now } = machine;
  const { checkout } = openProject(machine, request.folder);
  const standing = checkout === undefined ? undefined : standingOf(gitIn(checkout, machine, undefined));
  // Deadlines pass and ages grow on the hour.
  const rest = JSON.stringify([request, env, home, Math.floor(now() / HOUR), disk.stat(__filename)]);
  return recalled(machine, cache, {
    kind: 'check',
    key: request.folder,
    schema: outcome,
    conditions: Promise.resolve(standing).then((git) => git && git + rest),
    run: (own) => checkAnew(own, cache, request),
    isLasting: ({ skipped }) => skipped.length === 0,
  });
}
