import { checkJobs, type CheckEvents } from './check-jobs';
import { MACHINE_JOBS } from './machine-jobs';

/** The jobs that a background thread can run, by name. Their arguments and results are plain data. */
export const createJobs = (events: CheckEvents) => ({ ...checkJobs(events), ...MACHINE_JOBS });

/** The type of that table. */
export type Jobs = ReturnType<typeof createJobs>;
