// Compiling a bundle takes longer than most commands do, and Node keeps no compiled code before version 22.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';

/** Differs for every build, since V8 takes any source of the same length for the one that it compiled. */
declare const BUILD: string;

function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

/**
 * Loads a bundle, whose exports `run` gives. `keep` stores what has been compiled so far beside it, if that folder can
 * be written, for the next run with this `purpose`.
 */
export function compiled(bundle: string, purpose: string): { run: () => unknown; keep: () => void } {
  const file = `${bundle}.${BUILD}.${purpose}.v8`;
  const source = readFileSync(bundle, 'utf8').replace(/^#!/, '//');
  const script = new Script(`(function (module, require, __filename, __dirname) {${source}\n})`, {
    filename: bundle,
    cachedData: attempt(() => readFileSync(file)),
  });

  function run(): unknown {
    const own = { exports: {} };
    (script.runInThisContext() as (...args: unknown[]) => void)(own, require, bundle, dirname(bundle));
    return own.exports;
  }

  function keep(): void {
    if (script.cachedDataRejected === false) return;
    const temporary = `${file}.${process.pid}.tmp`;
    attempt(() => {
      writeFileSync(temporary, script.createCachedData(), { flush: true });
      renameSync(temporary, file);
    });
    attempt(() => rmSync(temporary, { force: true }));
  }
  return { run, keep };
}
