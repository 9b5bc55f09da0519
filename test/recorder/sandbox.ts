// A machine of its own for Claude Code: a case's files as the root, a read-only /usr, no network, no environment.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cacheDir } from '../support/cache';
import { writeFiles, type Files } from '../support/files';

/** The version that the cases in the repository were recorded from. */
const RECORDED_VERSION = '2.1.358';

/** Installs Claude Code from npm, without running anything of it, and gives its program's path. */
export function installClaude(version = RECORDED_VERSION) {
  if (process.platform !== 'linux' || spawnSync('bwrap', ['--version']).error) {
    throw new Error('The recorder needs Linux and bubblewrap (apt-get install bubblewrap).');
  }
  const prefix = path.join(cacheDir, `claude-code-${version}`);
  const program = path.join(prefix, `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`);
  if (!fs.existsSync(program) || !/^\d/.test(version)) {
    const install = ['install', '--ignore-scripts', '--prefix', prefix, `@anthropic-ai/claude-code@${version}`];
    execFileSync('npm', install, { stdio: 'inherit' });
  }
  return program;
}

/** Builds the case's machine, hands its root to `use`, and removes it again. */
export function withRoot<T>({ files, cwd }: { files: Files; cwd: string }, use: (root: string) => T): T {
  // Rules load in listing order, and tmpfs lists the newest first. Writing backwards makes that the order of names.
  const root = fs.mkdtempSync('/dev/shm/memory-lens-');
  const sortKey = (name: string) => name.replaceAll('/', '\0');
  const backwards = Object.entries(files).sort(([a], [b]) => (sortKey(a) < sortKey(b) ? 1 : -1));
  try {
    writeFiles(root, { '/home/dev': null, '/etc/passwd': 'dev:x:1000:1000::/home/dev:/bin/sh\n' });
    writeFiles(root, Object.fromEntries(backwards));
    const behindLink = backwards.some(([name, content]) => content && `${cwd}/`.startsWith(`${name}/`));
    if (!behindLink) writeFiles(root, { [cwd]: null });
    return use(root);
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}

/** Runs a Node script in the sandbox. `mounts` maps paths inside it to read-only files of this machine. */
export function runNode(root: string, args: string[], { mounts = {}, cwd = '/', input = '' }) {
  const readOnly = Object.entries({ '/usr': '/usr', '/opt/node': process.execPath, ...mounts });
  const sandbox = [
    ['--unshare-all', '--die-with-parent', '--clearenv', '--uid', '1000', '--gid', '1000'],
    ['--bind', root, '/', '--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
    ...readOnly.map(([inside, outside]) => ['--ro-bind', outside, inside]),
    ...['bin', 'lib', 'lib64'].map((name) => ['--symlink', `usr/${name}`, `/${name}`]),
    ['--setenv', 'HOME', '/home/dev', '--chdir', cwd],
  ];
  const options = { input, encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 60_000 } as const;
  return execFileSync('bwrap', [...sandbox.flat(), '/opt/node', ...args], options);
}
