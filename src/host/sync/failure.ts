// Why a sync couldn't go on.
import { Refusal } from '../../core/plan/plan';

/** Its message names the cause and the next step, and holds no credentials. */
export class SyncFailure extends Refusal {
  constructor(
    /** After `behind`, another machine has pushed first, so the sync fetches and merges again. */
    readonly kind: 'offline' | 'behind' | 'rewritten' | 'other',
    message: string,
  ) {
    super(message);
  }
}
