// `npm run record`: asks the real Claude Code what it loads, and writes the answers into the conformance cases.
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { casesDir, comparable, predict, readCases } from '../support/cases';
import { observe } from './observe';
import { randomCases } from './random-case';
import { installClaude, withRoot } from './sandbox';

const { values, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { claude: { type: 'string' }, random: { type: 'string' }, seed: { type: 'string', default: '1' } },
});
const program = installClaude(values.claude);
const cases = values.random
  ? randomCases(Number(values.seed), Number(values.random))
  : readCases().filter(({ name }) => names.length === 0 || names.includes(name));

let written = 0;
for (const recorded of cases) {
  const expect = withRoot(recorded, (root) => observe(program, root, recorded));
  // A random case is only worth keeping when it shows something that Memory Lens gets wrong.
  const known = values.random ? predict(recorded) : recorded.expect && comparable(recorded.expect);
  if (isDeepStrictEqual(known, comparable(expect))) continue;
  fs.writeFileSync(
    path.join(casesDir, `${recorded.name}.json`),
    `${JSON.stringify({ ...recorded, expect }, null, 1)}\n`,
  );
  console.log(`Wrote ${recorded.name}`);
  written++;
}
console.log(`Ran ${cases.length} cases and wrote ${written}.`);
