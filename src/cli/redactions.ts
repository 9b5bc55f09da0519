import { describeErrorCause } from '../host/disk/errors';
import { createRealMachine } from '../host/machine/machine';
import { duePurgeReminders } from '../host/writing/reminders';

/** Runs before every command, which goes on whatever happens here. Its modules only load if there is work. */
export async function forgetDueSecrets({ dryRun, hook }: { dryRun?: boolean; hook?: boolean }): Promise<void> {
  const machine = createRealMachine();
  if (dryRun || duePurgeReminders(machine).length === 0) return;
  const [{ purgeRedactedSecrets }, { createWriteContext }, { warn }] = await Promise.all([
    import('../host/writing/redactions'),
    import('../host/state/write-context'),
    import('./output'),
  ]);
  const say = hook ? () => undefined : warn;
  await purgeRedactedSecrets(createWriteContext(machine, say)).catch((error: unknown) =>
    say(`A redacted secret is still in the state folder. ${describeErrorCause(error)}`),
  );
}
