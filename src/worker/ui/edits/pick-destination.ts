import { estimateTokens, formatTokenEstimate, joinWithDots } from '../../../core/base/words';
import {
  destinationFor,
  existingRules,
  ruleNameProblem,
  type Destination,
  type DestinationChoice,
} from '../../../core/edits/destinations';
import { findEntry, type EntryRef } from '../../../core/edits/entry-ref';
import { hasOtherAgents, ONLY_CLAUDE } from '../../../core/edits/other-agents';
import type { InstructionPlacement } from '../../../core/edits/placement';
import { splitPatterns } from '../../../core/loading/rule-scope';
import { findStoreByFolder, type Snapshot } from '../../../core/model/snapshot';
import { Refusal } from '../../../core/plan/plan';
import type { PickItem } from '../../../protocol/dialogs';
import { maskForPicker } from '../../services/messages';
import { BACK, pickStep, textStep, type StepAnswer } from '../pickers';

type Choice = PickItem & { readonly to?: DestinationChoice };

const AUDIENCES: Readonly<Record<Destination['audience'], string>> = {
  team: 'The team sees it',
  checkout: 'Only you, in this checkout and no other worktree',
  everywhere: 'Only you, in every project',
};

const LAYERS = [
  { kind: 'project', label: '$(repo) Project' },
  { kind: 'agents', label: '$(organization) All agents' },
  { kind: 'local', label: '$(lock) Local' },
  { kind: 'global', label: '$(globe) Global' },
] as const;

function effect(audience: string, tokens: number, trigger: string | undefined): string {
  const when = trigger ? `when Claude reads ${trigger}` : 'to every start';
  return maskForPicker(`${audience} · adds ${formatTokenEstimate(tokens)} tokens ${when}`);
}

/** Who will see the text, and what it costs. */
export function describeAudienceAndCost({ destination, added, trigger, shared }: InstructionPlacement): string {
  const { audience, agents, newImport } = destination;
  const people = audience === 'checkout' && shared ? 'Meant for you, but git tracks it' : AUDIENCES[audience];
  return effect(joinWithDots(agents, people), newImport?.tokens ?? estimateTokens(added), trigger);
}

/** The open project's name if any of the entries is another project's, where "Project" alone could mean either. */
export function projectNameIfAmbiguous(snapshot: Snapshot, refs: readonly EntryRef[]): string | undefined {
  const { project, machine } = snapshot.setup;
  const isForeign = refs
    .map((ref) => findEntry(snapshot, ref))
    .some((entry) => entry.kind !== 'instruction' && findStoreByFolder(snapshot, entry.store.dir)?.external);
  return project && isForeign ? maskForPicker(machine.paths.basename(project.root)) : undefined;
}

export function destinationFileLabel(
  { setup }: Snapshot,
  { destination }: InstructionPlacement,
  owner: string | undefined,
): string {
  const whose = owner !== undefined && destination.audience !== 'everywhere' ? ` of ${owner}` : '';
  const { path, file, newImport } = destination;
  const imported = newImport ? `, imported from ${newImport.importer}` : '';
  return maskForPicker(setup.label(path)) + whose + (file ? '' : ' (new)') + maskForPicker(imported);
}

function choices(
  snapshot: Snapshot,
  planFor: (to: DestinationChoice) => InstructionPlacement,
  from: string | undefined,
  owner: string | undefined,
): Choice[] {
  let text = '';
  const whose = owner === undefined ? '' : ` (${owner}, the open project)`;
  const isMixed = hasOtherAgents(snapshot);
  const offered = LAYERS.filter(({ kind }) =>
    kind === 'agents' ? isMixed : kind === 'global' || snapshot.setup.project,
  );
  const readers = (audience: Destination['audience']): string =>
    joinWithDots(isMixed && ONLY_CLAUDE, AUDIENCES[audience]);
  // Another project's memory must not reach this project's team by pressing Enter twice.
  const layers = (owner === undefined ? offered : offered.toReversed()).flatMap(({ kind, label: name }): Choice[] => {
    const label = kind === 'global' ? name : name + whose;
    try {
      if (destinationFor(snapshot, { kind }).path === from) return [];
      const plan = planFor({ kind });
      text ||= plan.added;
      return [
        {
          label,
          to: { kind },
          description: destinationFileLabel(snapshot, plan, undefined),
          detail: describeAudienceAndCost(plan),
        },
      ];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return [{ label, to: { kind }, detail: `$(warning) ${maskForPicker(error.message)}` }];
    }
  });
  const rules = existingRules(snapshot)
    .filter((to) => destinationFor(snapshot, to).path !== from)
    .map((to) => ({
      to,
      label: `$(law) ${maskForPicker(to.name)}`,
      description: to.global ? 'global rule' : `project rule${whose}`,
      detail: effect(readers(to.global ? 'everywhere' : 'team'), estimateTokens(text), to.paths?.join(', ')),
    }));
  const audience = readers(snapshot.setup.project ? 'team' : 'everywhere');
  const fresh = {
    label: `$(add) New rule…${whose}`,
    detail: `${effect(audience, estimateTokens(text), undefined)}, unless you give paths`,
  };
  // Where the project's instructions are in AGENTS.md anyway, one choice for that file is enough.
  const project = layers.find(({ to }) => to?.kind === 'project')?.description;
  const distinct = layers.filter(({ to, description }) => to?.kind !== 'agents' || !project || description !== project);
  return [...distinct, { label: 'rules', isSeparator: true }, fresh, ...rules];
}

/** What the user has typed for a new rule, which is still there after going back. */
interface RuleDraft {
  name?: string;
  paths?: string;
}

export async function askForNewRule(
  snapshot: Snapshot,
  title: string,
  global: boolean,
  canGoBack = true,
  draft: RuleDraft = {},
): Promise<StepAnswer<Extract<DestinationChoice, { kind: 'rule' }>>> {
  const taken = (name: string): string | undefined =>
    existingRules(snapshot).some((rule) => rule.global === global && rule.name === name.replace(/\.md$/, ''))
      ? 'That rule exists.'
      : undefined;
  for (;;) {
    const name = await textStep(
      title,
      {
        prompt: 'Name the rule, such as testing.',
        value: draft.name ?? '',
        problemWith: (text) => ruleNameProblem(text) ?? taken(text),
      },
      canGoBack,
    );
    if (typeof name !== 'string') return name;
    draft.name = name;
    const paths = await textStep(title, {
      prompt:
        'Give the paths that it applies to, such as src/api/**, *.sql. Leave this empty to load it at every start.',
      value: draft.paths ?? '',
      problemWith: (text) =>
        splitPatterns(text).some((pattern) => pattern.startsWith('./'))
          ? 'A pattern that starts with ./ matches nothing.'
          : undefined,
    });
    if (paths === BACK) continue;
    if (paths === undefined) return undefined;
    draft.paths = paths;
    return { kind: 'rule', name, global, paths: splitPatterns(paths) };
  }
}

/** Asks where `refs` go. `extra` is one more choice, which gives its `other`. The file `from` is not offered. */
export async function pickDestination<Other = never>(
  snapshot: Snapshot,
  title: string,
  refs: readonly EntryRef[],
  planFor: (to: DestinationChoice) => InstructionPlacement,
  { extra, from, draft = {} }: { extra?: PickItem & { other: Other }; from?: string; draft?: RuleDraft } = {},
): Promise<DestinationChoice | Other | undefined> {
  const items = [
    ...choices(snapshot, planFor, from, projectNameIfAmbiguous(snapshot, refs)),
    ...(extra ? [{ label: '', isSeparator: true }, extra] : []),
  ];
  for (;;) {
    const picked = await pickStep<Choice>(title, 'Select where it goes', items, false);
    if (picked === extra) return extra?.other;
    const to =
      typeof picked === 'object'
        ? (picked.to ?? (await askForNewRule(snapshot, title, !snapshot.setup.project, true, draft)))
        : undefined;
    if (to !== BACK) return to;
  }
}
