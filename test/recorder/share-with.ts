// Runs inside the sandbox. Shares memory with the agents that it is given, as Set Up Handoff does, and with no others.
import fs from 'node:fs';
import { serverCommandFor } from '../../src/core/features/handoff/server-command';
import { readSetup } from '../../src/core/loading/setup';
import { createRealMachine } from '../../src/host/machine/machine';
import { createWriteContext } from '../../src/host/state/write-context';
import { installHandoffScript } from '../../src/host/writing/handoff';
import { shareWith } from '../../src/host/writing/share';

const { agents, env } = JSON.parse(fs.readFileSync(0, 'utf8'));
const machine = createRealMachine({ ...process.env, PATH: '/opt:/usr/bin', ...env });
const context = { ...createWriteContext(machine, console.error), setup: readSetup(machine, process.cwd()) };
const server = serverCommandFor(machine, process.execPath);

installHandoffScript(context, '/opt/cli.js');
void shareWith(context, new Map(agents.map((agent) => [agent, server]))).then((result) =>
  console.log(JSON.stringify(result)),
);
