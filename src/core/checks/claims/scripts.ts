import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { readParsed, type TextFile } from '../../base/files';
import { countLineBreaks, linesOf, withoutBom, type FileLine } from '../../base/text';
import type { Setup } from '../../loading/setup';
import type { ScriptRunner } from './claims';
import { runnerOf, scriptsOnLine, type ClaimVerdict, type CodebaseFacts } from './evidence';

/** A manifest's scripts. A dependency's name has a space before it, and `*` means that any name may be defined. */
type Defined = [name: string, line: number][];

/** A dependency counts, since pnpm, yarn and bun run its program by name. */
function parsePackage({ text: source }: TextFile): Defined {
  const text = withoutBom(source);
  const root = parseTree(text);
  return ['scripts', 'dependencies', 'devDependencies'].flatMap((key) =>
    ((root && findNodeAtLocation(root, [key]))?.children ?? []).map(({ children, offset }): Defined[number] => [
      `${key === 'scripts' ? '' : ' '}${String(children?.[0]?.value)}`,
      countLineBreaks(text.slice(0, offset)),
    ]),
  );
}

/** A line that can define any target: a pattern such as `%.o:`, or one that includes another file. */
const DEFINES_ANY = /^[^\s#:%$]*[%$].*:|^-?include |^(?:import|mod)\b/;

const parseLines =
  (runner: ScriptRunner) =>
  ({ text }: TextFile): Defined =>
    linesOf(withoutBom(text)).flatMap((line, at) =>
      [...scriptsOnLine(runner, line), ...(DEFINES_ANY.test(line) ? ['*'] : [])].map((name): Defined[number] => [
        name,
        at,
      ]),
    );

const PARSERS = { npm: parsePackage, make: parseLines('make'), just: parseLines('just') };

/**
 * A script counts as there if any manifest of the project has it, since a memory seldom says which package it means.
 */
export function createScriptJudge(
  { machine }: Setup,
  { top, files, history }: CodebaseFacts,
): (name: string, isSure: boolean) => ClaimVerdict | undefined {
  const defined = new Map<string, FileLine>();
  const runners = new Set<string>();
  for (const file of files.filter(runnerOf).sort((a, b) => b.length - a.length)) {
    const [runner = 'npm', path] = [runnerOf(file), machine.paths.join(top, file)];
    const read = readParsed(machine, path, PARSERS[runner]);
    runners.add(runner);
    for (const [name, line] of read.kind === 'read' ? read.value : []) defined.set(`${runner}:${name}`, { path, line });
  }
  return (name, isSure) => {
    const runner = name.replace(/:.*/, '');
    const place = defined.get(name) ?? (isSure ? undefined : defined.get(name.replace(':', ': ')));
    if (place) return { status: 'confirmed', place };
    const removal = history?.scripts.get(name);
    if (removal) return { status: 'gone', removal };
    // A pattern or an included file can define any target.
    return defined.has(`${runner}:*`) || !runners.has(runner) ? undefined : { status: 'not found' };
  };
}
