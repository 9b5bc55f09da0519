import { homedir } from 'node:os';
import path from 'node:path';

/** Where downloaded editors and programs are kept between runs. */
export const cacheDir = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'memory-lens');
