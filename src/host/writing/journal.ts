import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import {
  ABSENT,
  contentAt,
  hashOf,
  Refusal,
  ROLES,
  type Content,
  type Plan,
  type Promotion,
} from '../../core/plan/plan';
import type { Applied } from '../../core/plan/undo';
import { decode, exists, filesIn, listSorted } from '../../core/files';
import type { Machine } from '../../core/machine';
import { objectPath, storedBytes } from '../../core/objects';
import { shortPath } from '../../core/paths';
import { jsonParser } from '../../core/stored-json';
import { keepBytes } from './objects';
import { inTurns, syncFolder, touching, writePrivate, type Site } from './site';
import { hasState } from './state-folder';

const hex = (length: number) => v.pipe(v.string(), v.hexadecimal(), v.length(length));
const idSchema = v.pipe(v.string(), v.regex(/^[\da-f]{16}\/\d+$/));
const storedContent = v.nullable(v.union([v.object({ object: hex(64) }), v.object({ link: v.string() })]));

const promotion = v.object({ from: v.string(), path: v.string(), section: v.optional(v.string()), kept: v.boolean() });

const recordSchema = v.object({
  id: idSchema,
  project: v.string(),
  time: v.string(),
  title: v.string(),
  /** Names the plan's temporary files. */
  token: hex(12),
  /** The folders that the plan creates, parents first. */
  folders: v.array(v.string()),
  changes: v.array(
    v.object({
      path: v.string(),
      role: v.picklist(ROLES),
      before: storedContent,
      after: storedContent,
      keepsAge: v.optional(v.boolean()),
      stamp: v.optional(v.object({ mode: v.number(), modified: v.number() })),
    }),
  ),
  promotion: v.optional(promotion),
  alsoPromoted: v.optional(v.array(promotion)),
  undoes: v.optional(idSchema),
});

export type JournalRecord = v.InferOutput<typeof recordSchema>;
type StoredContent = v.InferOutput<typeof storedContent>;

/** How many of the newest plans are searched for the last-used section. */
const RECENT = 50;

const journalPath = ({ stateDir }: Machine, name: string): string => join(stateDir, 'journal', name);
const pendingPath = (machine: Machine): string => journalPath(machine, 'pending.json');
const projectKey = ({ paths }: Machine, project: string): string => hashOf(paths.key(project)).slice(0, 16);

export function withContents(machine: Machine, { id, title, changes }: JournalRecord): Applied {
  const recall = (stored: StoredContent): Content => {
    if (!stored || 'link' in stored) return stored ? { kind: 'link', target: stored.link } : ABSENT;
    const bytes = storedBytes(machine, stored.object);
    if (bytes) return { kind: 'file', bytes };
    throw new Refusal(
      `Can't take back ${title}: ${shortPath(machine, objectPath(machine, stored.object))} is missing or damaged.`,
    );
  };
  return {
    id,
    title,
    changes: changes.map((change) => ({ ...change, before: recall(change.before), after: recall(change.after) })),
  };
}

function readRecord(machine: Machine, path: string): JournalRecord | undefined {
  const content = contentAt(machine, path);
  if (content.kind !== 'file') return undefined;
  const record = jsonParser(recordSchema)({ text: decode(content.bytes) });
  if (!record) throw new Refusal(`${shortPath(machine, path)} is damaged. Move it away to go on.`);
  return record;
}

/** The ids of a project's plans that haven't been undone, newest first. */
function standingIds(machine: Machine, project: string): string[] {
  const key = projectKey(machine, project);
  return (hasState(machine) ? listSorted(machine, journalPath(machine, key)) : [])
    .flatMap(({ name }) => /^(\d+)\.json$/.exec(name)?.[1] ?? [])
    .map((number) => `${key}/${number}`)
    .reverse();
}

/** The plan with this id, or else the project's latest, unless it has been undone. */
export function undoable(
  machine: Machine,
  project: string,
  id = standingIds(machine, project)[0],
): JournalRecord | undefined {
  return id === undefined ? undefined : readRecord(machine, journalPath(machine, `${id}.json`));
}

/** Newest first. These only suggest a default, so a damaged record is passed over. */
export const recentPromotions = (machine: Machine, project: string, most = RECENT): Promotion[] =>
  standingIds(machine, project)
    .slice(0, most)
    .flatMap((id) => {
      try {
        const record = undoable(machine, project, id);
        return record?.promotion ? [record.promotion, ...(record.alsoPromoted ?? [])] : [];
      } catch {
        return [];
      }
    });

/** The files whose text was promoted while they stayed as its detail. A state folder that can't be read knows none. */
export function keptAsDetail(machine: Machine, project: string): Set<string> {
  try {
    return new Set(recentPromotions(machine, project, Infinity).flatMap(({ from, kept }) => (kept ? from : [])));
  } catch {
    return new Set();
  }
}

/** Every plan of every project, also those that were undone. `record` is missing for one that is damaged. */
export function journalRecords(machine: Machine): { file: string; record: JournalRecord | undefined }[] {
  return filesIn(machine, journalPath(machine, ''))
    .filter((file) => file.endsWith('.json'))
    .map((file) => {
      try {
        return { file, record: readRecord(machine, file) };
      } catch {
        return { file, record: undefined };
      }
    });
}

export const objectsOf = ({ changes }: Pick<JournalRecord, 'changes'>): string[] =>
  changes.flatMap(({ before, after }) =>
    [before, after].flatMap((stored) => (stored && 'object' in stored ? stored.object : [])),
  );

export const isPending = (machine: Machine): boolean => exists(machine, pendingPath(machine));
export const pendingRecord = (machine: Machine): JournalRecord | undefined => readRecord(machine, pendingPath(machine));

/** Records a plan and every byte that it replaces, before any of it is carried out. `added` gains the new objects. */
export async function begin(site: Site, project: string, plan: Plan, added: string[]): Promise<JournalRecord> {
  const { machine, fs } = site;
  const key = projectKey(machine, project);
  const folder = journalPath(machine, key);
  // Filing the plan comes after its changes, when it is too late to fail.
  touching(site, folder, () => {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.accessSync(folder, fs.constants.W_OK);
  });
  const keep = (content: Content): StoredContent => {
    if (content.kind !== 'file') return content.kind === 'link' ? { link: content.target } : null;
    const path = objectPath(machine, hashOf(content.bytes));
    if (!exists(machine, path)) added.push(path);
    return { object: keepBytes(site, content.bytes) };
  };
  const changes: JournalRecord['changes'] = [];
  await inTurns(plan.changes, ({ path, role, before, after, keepsAge }) => {
    const stat =
      before.kind === 'file' ? touching(site, path, () => fs.statSync(path, { throwIfNoEntry: false })) : undefined;
    const stamp = stat && { mode: stat.mode & 0o7777, modified: stat.mtimeMs };
    changes.push({ path, role, before: keep(before), after: keep(after), stamp, keepsAge });
  });
  const last = listSorted(machine, folder).reduce((most, { name }) => Math.max(most, parseInt(name) || 0), 0);
  const written = plan.changes.filter(({ after, role }) => after.kind !== 'absent' && role !== 'archive');
  const record: JournalRecord = {
    id: `${key}/${String(last + 1).padStart(8, '0')}`,
    project,
    time: new Date(machine.now()).toISOString(),
    title: plan.title,
    token: randomBytes(6).toString('hex'),
    folders: [...new Set(written.flatMap(({ path }) => machine.paths.chain(dirname(path))))].filter(
      (parent) => !exists(machine, parent),
    ),
    changes,
    promotion: plan.promotion,
    alsoPromoted: plan.alsoPromoted?.slice(),
    undoes: plan.undoes,
  };
  writePrivate(site, pendingPath(machine), `${JSON.stringify(record, null, 1)}\n`);
  return record;
}

/** Files the pending plan. One that is `whole` and undoes another also retires that one. */
export function commit(site: Site, { id, undoes }: JournalRecord, whole: boolean): void {
  const { machine, fs } = site;
  const path = journalPath(machine, `${id}${undoes ? '.undo' : ''}.json`);
  touching(site, path, () => {
    const undone = undoes && whole ? journalPath(machine, undoes) : undefined;
    if (undone && exists(machine, `${undone}.json`)) fs.renameSync(`${undone}.json`, `${undone}.undone.json`);
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    fs.renameSync(pendingPath(machine), path);
  });
  syncFolder(site, dirname(path));
}

export function discard(site: Site): void {
  const path = pendingPath(site.machine);
  touching(site, path, () => site.fs.rmSync(path, { force: true }));
}
