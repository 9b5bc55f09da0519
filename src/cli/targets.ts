// The values of `--to`.
import { InvalidArgumentError } from 'commander';
import type { DestinationChoice } from '../core/edits/destinations';

/** Where `move` can put an entry. A store without a subagent is auto memory. */
export type MoveTarget =
  | DestinationChoice
  | { readonly kind: 'skill'; readonly name: string }
  | { readonly kind: 'index'; readonly place: 'top' | 'end' }
  | { readonly kind: 'committed' }
  | { readonly kind: 'store'; readonly subagent: string | undefined };

/** The NAME of a value such as `rule:NAME`. */
const nameAfter = (prefix: string, value: string): string | undefined =>
  (value.startsWith(prefix) && value.slice(prefix.length)) || undefined;

function instructionFileNamed(value: string): DestinationChoice | undefined {
  if (value === 'project' || value === 'agents' || value === 'local' || value === 'global') return { kind: value };
  const name = nameAfter('rule:', value);
  return name === undefined ? undefined : { kind: 'rule', name };
}

export function parsePromoteTarget(value: string): DestinationChoice {
  const target = instructionFileNamed(value);
  if (!target) throw new InvalidArgumentError('Give project, agents, local, global or rule:NAME.');
  return target;
}

export function parseMoveTarget(value: string): MoveTarget {
  if (value === 'top' || value === 'end') return { kind: 'index', place: value };
  if (value === 'committed') return { kind: value };
  const subagent = nameAfter('agent:', value);
  if (value === 'auto' || subagent !== undefined) return { kind: 'store', subagent };
  const name = nameAfter('skill:', value);
  const target = name === undefined ? instructionFileNamed(value) : ({ kind: 'skill', name } as const);
  if (!target) {
    throw new InvalidArgumentError(
      'Give project, agents, local, global, rule:NAME, skill:NAME, top, end, auto, committed or agent:NAME.',
    );
  }
  return target;
}
