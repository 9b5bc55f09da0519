import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { version } from '../../package.json';
import { RULE_NAMES, type Rule } from '../core/checks/rules';
import type { Target } from '../core/edits/destinations';
import { Refusal } from '../core/edits/plan';
import { causeOf } from '../host/errors';
import { check } from './check';
import { context } from './context';
import { promote, prune, undo } from './edit';
import { list } from './list';
import { warn } from './output';

function parseTarget(value: string): Target {
  if (value === 'project' || value === 'local' || value === 'global') return { kind: value };
  if (/^rule:./.test(value)) return { kind: 'rule', name: value.slice('rule:'.length) };
  throw new InvalidArgumentError('Give project, local, global or rule:NAME.');
}

function parseRules(value: string, earlier: Rule[] = []): Rule[] {
  const rules = value.split(',').map((name) => RULE_NAMES.find((rule) => rule === name.trim()));
  if (rules.includes(undefined)) throw new InvalidArgumentError(`The rules are ${RULE_NAMES.join(', ')}.`);
  return [...earlier, ...rules.filter((rule) => rule !== undefined)];
}

const program = new Command('memory-lens')
  .description("Browse and edit Claude Code's memory for the current folder.")
  .version(version)
  .showHelpAfterError('Run memory-lens --help for usage.')
  .hook('preAction', () => {
    try {
      process.cwd();
    } catch (error) {
      throw new Refusal(`Can't work in the current folder: ${causeOf(error)}.`);
    }
  })
  .exitOverride();

const command = (name: string, description: string): Command =>
  program.command(name).description(description).option('--json', 'print JSON');

const editCommand = (name: string, description: string): Command =>
  command(name, description)
    .option('--dry-run', 'print the diff and write nothing')
    .option('-y, --yes', 'agree to whatever the editor would ask');

const REF = 'a topic file, or FILE:LINE for a note or an instruction';

command('context', "show what Claude Code loads here, and why other files don't load")
  .option('--read <file>', 'also show what reading this file adds')
  .action(context);

command('list', "list the topics and notes of this project's stores")
  .option('-y, --yes', 'also open stores that the repository places outside the project')
  .action(list);

command('check', 'find what is stale, repeated, secret or silently broken')
  .option('--disable <rule...>', 'turn these rules off', parseRules)
  .option('-y, --yes', 'also check stores that the repository places outside the project')
  .action(check);

editCommand('prune', 'move entries to the archive').argument('<ref...>', REF).action(prune);

editCommand('promote', 'move an entry into an instruction file')
  .argument('<ref>', REF)
  .requiredOption('--to <destination>', 'project, local, global or rule:NAME', parseTarget)
  .option('--section <title>', 'the section to add to, created if there is none')
  .option('--text <text>', "text to use instead of the entry's own")
  .option('--paths <pattern...>', 'the files that a new rule applies to')
  .option('--archive', 'archive the topic even though some of its text is left out')
  .hook('preAction', (own) => {
    const { to, paths } = own.opts<{ to: Target; paths?: string[] }>();
    if (paths && to.kind !== 'rule') own.error('error: --paths needs --to rule:NAME');
  })
  .action(promote);

editCommand('undo', "take back this project's latest edit")
  .option('--skip-conflicts', 'leave files that have since changed in the same place, and undo the rest')
  .action(undo);

// A reader such as `head` may stop early.
process.stdout.on('error', () => undefined);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    warn(error instanceof Refusal ? error.message : error instanceof Error ? (error.stack ?? '') : String(error));
    process.exitCode = 1;
  }
});
