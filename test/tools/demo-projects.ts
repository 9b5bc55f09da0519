// The rest of the demo's machine: other projects, and one that is gone.
import fs from 'node:fs';
import path from 'node:path';
import { projectFolderName } from '../../src/core/loading/project';
import { writeFiles } from '../support/files';

const topic = (name, type, body) =>
  `---\nname: ${name}\ndescription: ${body}\nmetadata:\n  type: ${type}\n---\n\n${body}\n`;

const PROJECTS = {
  'code/blog': {
    days: 9,
    'MEMORY.md': '- [One change a commit](commits.md) — keep them small\n- [Slugs](slugs.md) — how they are made\n',
    'commits.md': topic('commits', 'feedback', 'Keep each git commit to one change.'),
    'slugs.md': topic('slugs', 'project', 'Slugs come from `make_post_slug`, and never change after publishing.'),
  },
  'code/tools': { days: 45, 'MEMORY.md': '- Keep each commit to one change\n- Releases are signed by hand.\n' },
  'code/prototype': {
    days: 200,
    isGone: true,
    'MEMORY.md': '- [Mock payments](mock.md) — nothing is charged\n',
    'mock.md': topic('mock', 'project', 'Payments are mocked until the launch.'),
  },
};

export function addProjects(home: string) {
  for (const [folder, { days, isGone = false, ...files }] of Object.entries<{ days: number; isGone?: boolean }>(
    PROJECTS,
  )) {
    const cwd = path.join(home, folder);
    const own = path.join(home, '.claude/projects', projectFolderName(cwd));
    if (!isGone) writeFiles(cwd, { 'README.md': 'A project.\n' });
    writeFiles(own, { 'first.jsonl': `${JSON.stringify({ cwd })}\n` });
    writeFiles(path.join(own, 'memory'), files);
    const time = new Date(Date.now() - days * 86_400_000);
    for (const name of ['first.jsonl', ...Object.keys(files).map((file) => `memory/${file}`)]) {
      fs.utimesSync(path.join(own, name), time, time);
    }
  }
}
