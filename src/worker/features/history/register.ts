import type { Changed } from '../../../core/features/history/changes';
import type { KeptAnswer } from '../../services/kept-answer';
import type { Model } from '../../services/model';
import type { Thread } from '../../services/thread';
import { registerChanges } from './changes';
import { registerHandoff } from './handoff';
import { registerVersions } from './versions';

/** Recording versions, the commands that show, keep or revert them, and the set-up of handoff. */
export function registerHistory(model: Model, thread: Thread, changes: KeptAnswer<Changed[]>): void {
  registerChanges(model, thread, changes);
  registerVersions(model, changes);
  registerHandoff(model);
}
