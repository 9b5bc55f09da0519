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

/** The file that a claim stands in, and the commits that are known to have come after the claim was written. */
interface EarlierClaim {
  readonly path: string;
  readonly laterCommits: ReadonlySet<string>;
}

/**
 * A script counts as there if any manifest of the project has it, since a memory seldom says which package it means.
 * But if a later commit took it out of the manifest that the claim's file belongs to, it meant that one.
 */
export function createScriptJudge(
  { machine }: Setup,
  { top, files, history }: CodebaseFacts,
): (name: string, isSure: boolean, earlier?: EarlierClaim) => ClaimVerdict | undefined {
  const { paths } = machine;
  // The places nearest to the top come last.
  const defined = new Map<string, FileLine[]>();
  const runners = new Set<string>();
  for (const file of files.filter(runnerOf).sort((a, b) => b.length - a.length)) {
    const [runner = 'npm', path] = [runnerOf(file), paths.join(top, file)];
    const read = readParsed(machine, path, PARSERS[runner]);
    runners.add(runner);
    for (const [name, line] of read.kind === 'read' ? read.value : []) {
      const places = defined.get(`${runner}:${name}`) ?? [];
      places.push({ path, line });
      defined.set(`${runner}:${name}`, places);
    }
  }

  return (name, isSure, earlier) => {
    const runner = name.replace(/:.*/, '');
    const places = defined.get(name) ?? (isSure ? undefined : defined.get(name.replace(':', ': '))) ?? [];
    const removal = history?.scripts.get(name);
    if (removal && earlier?.laterCommits.has(removal.commit.hash)) {
      const isAround = (manifest: string): boolean => paths.within(earlier.path, paths.dirname(manifest));
      const isLost = isAround(paths.join(top, removal.path)) && !places.some(({ path }) => isAround(path));
      if (isLost) return { status: 'gone', removal, isBrokenByChange: true };
    }
    const place = places.at(-1);
    if (place) return { status: 'confirmed', place };
    if (removal) return { status: 'gone', removal };
    // A pattern or an included file can define any target.
    return defined.has(`${runner}:*`) || !runners.has(runner) ? undefined : { status: 'not found' };
  };
}
