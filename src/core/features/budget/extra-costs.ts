import { estimateTokens } from '../../base/words';
import { findExtras, type Extra } from '../../loading/extras';
import type { Setup } from '../../loading/setup';
import { registerFileId, type PanelTargetsById } from '../panel-targets';

/** What a skill, a command, a subagent or the output style adds to every start, as the Budget panel shows it. */
export interface ExtraCost {
  readonly id: string;
  readonly name: string;
  /** Its kind, in words. */
  readonly about: string;
  /** Where it is, as a person would write it. */
  readonly location: string;
  readonly tokens: number;
}

export const describeExtraKind = (kind: Extra['kind']): string => (kind === 'output-style' ? 'output style' : kind);

/** What the set-up adds to every start besides memory, the costliest first. It reads the disk. */
export const costliestExtras = (setup: Setup): (Extra & { readonly tokens: number })[] =>
  findExtras(setup)
    .map((extra) => ({ ...extra, tokens: estimateTokens(extra.text) }))
    .sort((a, b) => b.tokens - a.tokens);

export const extraCosts = (setup: Setup, handles: PanelTargetsById): ExtraCost[] =>
  costliestExtras(setup).map(({ kind, name, path, tokens }) => ({
    id: registerFileId(handles, path),
    name,
    about: describeExtraKind(kind),
    location: setup.label(path),
    tokens,
  }));
