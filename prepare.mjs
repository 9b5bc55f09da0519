// npm runs this before it packs or links the package. It builds `dist`.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// For a global install from a git URL, which is how pre-commit installs a hook, npm puts no dependency into the clone.
if (!existsSync('node_modules/esbuild')) {
  const install = ['ci', '--global=false', '--include=dev', '--ignore-scripts', '--no-audit'];
  execFileSync(process.execPath, [process.env.npm_execpath, ...install], { stdio: 'inherit' });
}
await import('./esbuild.config.mjs');
