// Every answer has a limit, and says how to get the rest.
import * as z from 'zod/v4';
import { Refusal } from '../core/plan/plan';

export const offsetInput = z
  .int()
  .min(0)
  .max(10_000_000)
  .default(0)
  .describe('To go on, the offset that the last answer gave.');

export function requireOffsetWithin(offset: number, total: number): void {
  if (offset > 0 && offset >= total)
    throw new Refusal(`The offset must be less than ${total}. Leave it out to start again.`);
}

/** The line that tells how to go on after `end`, if there is more. */
export const howToGoOn = (tool: string, end: number, total: number): string[] =>
  end < total ? [`There is more. Call ${tool} again with offset ${end}.`] : [];
