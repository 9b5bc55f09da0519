import { lineOffsets } from '../../base/text';
import { count, lineCount } from '../../base/words';
import { codexContextIn } from '../../edits/other-agents';
import { usesCodex, type CodexContext, type CodexFile } from '../../loading/codex';
import type { Setup } from '../../loading/setup';
import { defineCheck, type CheckInput } from '../shared/check';
import { openFileFix, type CheckReport } from '../shared/report';
import { hasIgnoredSetting, isInProject, isProjectsOwn } from './own-files';

function reportOn(setup: Setup, context: CodexContext, file: CodexFile, isElsewhere: boolean): CheckReport {
  const { label, machine } = setup;
  const { files, limit } = context;
  const { path, source, bytes, loadedBytes, firstLostLine = 1 } = file;
  const from = lineOffsets(source)[firstLostLine - 1] ?? 0;
  const lost = `${count(lineCount(source.slice(from)), 'line')} (${count(bytes - loadedBytes, 'byte')})`;
  const earlier = files.slice(0, files.indexOf(file)).filter(({ layer }) => layer === 'project');
  const when = earlier.length > 0 ? `When it starts in ${label(machine.paths.dirname(path))}, ` : '';
  const inAll =
    earlier.length > 0 ? ` of this file and ${earlier.map((one) => label(one.path)).join(', ')} together` : '';
  const missed = loadedBytes > 0 ? `the last ${lost}, from line ${firstLostLine} on` : `all ${lost} of this one`;
  return {
    path,
    source,
    span: { from, to: from },
    subject: `${label(path)} is too long for Codex`,
    message: `${when}Codex reads only ${count(limit, 'byte')}${inAll}, and silently misses ${missed}.`,
    identity: '',
    // It may be that nobody starts Codex in that folder, or that the team has raised the limit.
    isHint: (isElsewhere && earlier.length > 0) || hasIgnoredSetting(setup, context, 'project_doc_max_bytes'),
    fixes: [openFileFix('Open it at the cut')],
  };
}

/** The file in which the cut falls, for a start here and in each folder with instructions. Those after it follow from that. */
function findCutFiles({ snapshot: { setup, start } }: CheckInput): CheckReport[] {
  const { project } = setup;
  if (!project || !usesCodex(setup)) return [];
  const reports = new Map<string, CheckReport>();
  for (const folder of new Set([project.cwd, ...start.folders])) {
    const context = codexContextIn(setup, folder);
    const file = context.files.find(({ firstLostLine }) => firstLostLine !== undefined);
    // A limit of 0 is how people turn these files off.
    if (!file || context.limit === 0 || reports.has(file.path)) continue;
    if (!isProjectsOwn(setup, file.path) || !isInProject(setup, file.path)) continue;
    reports.set(file.path, reportOn(setup, context, file, folder !== project.cwd));
  }
  return [...reports.values()];
}

export const codexCut = defineCheck({
  name: 'codex-cut',
  help: "An AGENTS.md that is past Codex's cut",
  severity: 'warning',
  group: 'fix',
  word: 'cut for Codex',
  run: findCutFiles,
});
