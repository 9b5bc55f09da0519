// The gate on copies that have drifted already: only further drift fails a change.
import { expect, test } from 'vitest';
import { checkRepository } from '../../../src/host/checks/check-repository';
import { project } from '../../core/checks/support';

const SAME =
  '- Indent with tabs.\n- Keep functions short.\n- Return early.\n- Name files in kebab case.\n- Run the tests before a push.\n';
const LEDGER = '- Leave the ledger alone.\n';
const SQUASH = '- Squash before merging.\n';
const LOG = '- Log in JSON.\n';
const PROSE = '\nCheck the input before you call Stripe or write.\n';
const LONG = `- ${'Explain each change to the schema in its migration, '.repeat(2)}always.\n`;

/** What CLAUDE.md and AGENTS.md have besides their common rules. */
type Own = readonly [string, string];
const files = ([claude, agents]: Own) => ({ 'CLAUDE.md': SAME + claude, 'AGENTS.md': SAME + agents });

async function failures(before: Own, after: Own): Promise<string[]> {
  const p = project(files(after), [files(before)]);
  p.git('add', '-A');
  const { findings } = await checkRepository(
    p.context.machine,
    p.repo,
    { kind: 'staged' },
    ['agents-md-drifted', 'duplicate'],
    p.checkOptions,
  );
  return findings.map(({ check }) => check);
}

test.for<[string, Own, Own]>([
  ['adds a rule to CLAUDE.md', [LEDGER, ''], [LEDGER + LOG, '']],
  ['adds a rule to AGENTS.md', [LEDGER, ''], [LEDGER, LOG]],
  ['replaces a rule that only AGENTS.md has', ['', SQUASH], ['', LOG]],
  ['removes a rule from one copy', [LEDGER + LOG, LOG], [LEDGER + LOG, '']],
])('a change fails that %s', async ([, before, after]) => {
  expect(await failures(before, after)).toEqual(['agents-md-drifted']);
});

test.for<[string, Own, Own]>([
  ['adds a rule to both', [LEDGER, ''], [LEDGER + LOG, LOG]],
  ['reduces the drift', [LEDGER + LOG, SQUASH], [LEDGER + LOG, SQUASH + LEDGER]],
  ['fills in most of a short extract', [LONG + LEDGER, ''], [LONG + LEDGER, LONG]],
  ['reorders', [LEDGER + LOG, ''], [LOG + LEDGER, '']],
  ['rewraps', [PROSE, ''], [PROSE.replace(' Stripe', '\nStripe').replace(' input', '\ninput'), '']],
  ['rewords one copy a little', [LEDGER + SQUASH, LEDGER], [LEDGER + SQUASH, '- Leave the old ledger alone.\n']],
])('a change passes that %s', async ([, before, after]) => {
  expect(await failures(before, after)).toEqual([]);
});

test('a change passes that leaves fewer repeats of an imported AGENTS.md', async () => {
  const p = project({ 'CLAUDE.md': `@AGENTS.md\n\n${LEDGER}` }, [files([`${LEDGER}\n@AGENTS.md\n`, LEDGER])]);
  p.git('add', '-A');
  const result = await checkRepository(p.context.machine, p.repo, { kind: 'staged' }, ['duplicate'], p.checkOptions);
  expect(result.findings).toEqual([]);
});
