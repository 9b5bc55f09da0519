// Keeps this machine's own `claude` and `codex` away from every editor that a test starts.
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../support/files';

const AGENT = /^(?:claude|codex)(?:\.exe|\.cmd)?$/i;

const foldersOf = (list = '') => list.split(path.delimiter);

/** Gives a folder that has the other programs of `folder`, since git or node may lie beside an agent. */
function withoutAgentsIn(folder: string, scratch: string): string[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  if (!names.some((name) => AGENT.test(name))) return [folder];
  // There a link takes a privilege.
  if (process.platform === 'win32') return [];
  const links = fs.mkdtempSync(path.join(scratch, 'bin-'));
  for (const name of names.filter((one) => !AGENT.test(one))) {
    fs.symlinkSync(path.resolve(folder, name), path.join(links, name));
  }
  return [links];
}

/** The same environment, whose PATH has an agent only in a folder that the test itself has added. */
export function withoutRealAgents(env: Record<string, string>, scratch: string): Record<string, string> {
  const key = Object.keys(env).findLast((name) => /^path$/i.test(name));
  const ofMachine = new Set(foldersOf(process.env.PATH));
  const list = foldersOf(env[key])
    .flatMap((folder) => (ofMachine.has(folder) ? withoutAgentsIn(folder, scratch) : folder))
    .join(path.delimiter);
  if (process.platform === 'win32') return { ...env, [key]: list };
  // The editor takes its PATH from a login shell where it can.
  writeFiles(env.HOME, { '.profile': `export PATH='${list}'\n` });
  return { ...env, PATH: list, SHELL: '/bin/sh' };
}
