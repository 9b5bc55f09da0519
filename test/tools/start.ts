// `npm start [-- FOLDER]`: opens an editor with the extension, on the demo or on the user's own memory.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { buildDemo } from './demo';
import { cleanEnv, withEditor } from './editor';

async function start(own: string | undefined, root: string) {
  const demo = own === undefined ? buildDemo(root) : undefined;
  const folder = demo?.repo ?? path.resolve(process.env.INIT_CWD ?? '.', own);
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder.`);
  // VS Code's terminal sets variables that would make a second VS Code run as Node, or join the first.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(?:ELECTRON|VSCODE)_/.test(name));
  const env = demo ? cleanEnv(demo.env) : Object.fromEntries(inherited);
  const about = demo ? `a demo in ${root}, which is removed afterwards` : `${folder}, with your own memory`;
  const hint = `Memory Lens is running on ${about}.\nSelect its icon in the Activity Bar. Press Ctrl+C here to stop.`;
  const interrupted = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));

  await withEditor(
    { profile: path.join(root, 'editor'), env, trusted: demo !== undefined },
    {
      async desktop({ program, args }) {
        const editor = spawn(program, [...args, folder], { env, stdio: 'ignore' });
        console.log(hint);
        const [code] = await Promise.race([once(editor, 'exit'), interrupted.then(() => [0])]);
        editor.kill();
        if (code !== 0) throw new Error(`It ended with status ${code}.`);
      },
      async server({ origin, password, exited, stop }) {
        console.log(
          `\nAddress:  ${origin}/?folder=${encodeURIComponent(folder).replaceAll('%2F', '/')}\nPassword: ${password}\n\n${hint}`,
        );
        await Promise.race([exited, interrupted]);
        await stop();
      },
    },
  );
}

const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'memory-lens-')));
start(process.argv[2], root)
  .catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
  })
  .finally(() => fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
