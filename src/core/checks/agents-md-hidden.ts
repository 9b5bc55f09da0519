import { readText } from '../base/files';
import { instructionFilesOf } from '../loading/context';
import { placesIn } from '../loading/places';
import { defineCheck, type CheckFunction } from './shared/check';
import type { Report } from './shared/report';

/** Other tools' folders, and copies of other people's work. */
const NOT_ITS_OWN =
  /(?:^|\/)(?:\.(?!claude\/AGENTS)[^/]+|skills|vendor|third[_-]party|examples?|templates?|fixtures)\//;

const linesIn = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));

const findHiddenFiles: CheckFunction = ({ snapshot }) => {
  const hidden = snapshot.notLoaded.filter(({ code }) => code === 'agents-hidden');
  if (hidden.length === 0) return [];
  const { setup } = snapshot;
  const { paths } = setup.machine;
  const files = instructionFilesOf(snapshot);
  const loaded = new Set(files.flatMap(({ text }) => linesIn(text)));
  return hidden.flatMap(({ path, summary }): Report[] => {
    const top = setup.project?.checkout ?? setup.project?.cwd;
    if (top === undefined || !paths.within(path, top)) return [];
    if (NOT_ITS_OWN.test(paths.slashed(paths.relative(top, path)))) return [];
    const source = readText(setup.machine, path) ?? '';
    const lines = linesIn(source);
    // Nothing is lost of one that only points to CLAUDE.md, or is a copy of it for other tools.
    const isPointer = lines.length <= 10 && source.includes('CLAUDE.md');
    if (isPointer || lines.filter((line) => loaded.has(line)).length >= 0.8 * lines.length) return [];

    const folder = paths.dirname(path).replace(/[/\\]\.claude$/, '');
    const { claude } = placesIn(setup, folder);
    const host = claude.find((one) => files.some((file) => file.path === one)) ?? claude[0];
    const text = `@${paths.slashed(paths.relative(paths.dirname(setup.machine.disk.realPath(host)), path))}`;
    const action = {
      kind: 'append',
      path: host,
      text,
      loads: path,
      summary: `${setup.label(host)} now imports ${setup.label(path)}.`,
    } as const;
    return [
      {
        path,
        source,
        subject: setup.label(path),
        message: `It is ${summary}, since Claude Code reads AGENTS.md only where no CLAUDE file loads.`,
        identity: '',
        fixes: [{ title: `Import it from ${setup.label(host)}`, action }],
      },
    ];
  });
};

export const agentsMdHidden = defineCheck({
  name: 'agents-md-hidden',
  help: 'An AGENTS.md that a CLAUDE file hides',
  severity: 'warning',
  group: 'repair',
  word: 'hidden',
  run: findHiddenFiles,
});
