// Gives the result of an earlier run again, if the disk still answers every question of that run in the same way.
import * as v from 'valibot';
import { hashOf } from '../../core/base/ids';
import type { Disk, Machine } from '../../core/base/machine';
import type { Cache } from '../state/cache';

/** Where file times are coarse, a file this young can change again without its version changing. */
const SETTLED_MS = 2000;

const METHODS = ['stat', 'list', 'linkTarget', 'realPath'] as const;
type Method = (typeof METHODS)[number];

/** Files are only read after a `stat`, whose version stands for their content. */
function answerOf({ now }: Machine, given: ReturnType<Disk[Method]>): string {
  if (typeof given !== 'object') return given ?? '';
  if (!('kind' in given)) return given.map(({ name, kind }) => `${kind} ${name}`).join('/');
  return given.kind === 'file' ? `${given.version} ${Number(now() - given.modified < SETTLED_MS)}` : given.kind;
}

export interface Work<T> {
  readonly kind: string;
  readonly key: string;
  readonly schema: v.GenericSchema<unknown, T>;
  /** All else that the result depends on. Without it, nothing is recalled or kept. */
  readonly conditions: Promise<string | undefined>;
  readonly run: (machine: Machine) => Promise<T>;
  /** A result that rests on a passing failure shouldn't be kept. */
  readonly isLasting: (result: T) => boolean;
}

export async function recalled<T>(machine: Machine, cache: Cache, work: Work<T>): Promise<T> {
  const { disk } = machine;
  const { kind, key, schema } = work;
  const digest = async (answers: readonly string[]): Promise<string> =>
    hashOf([await work.conditions, ...answers].join('\0'));

  const questions = v.array(v.tuple([v.picklist(METHODS), v.string()]));
  const known = cache.read(kind, key, v.object({ questions, digest: v.string(), result: schema }));
  const again = known?.questions.flatMap(([method, paths]) =>
    paths.split('\0').map((path) => answerOf(machine, disk[method](path))),
  );
  if (again && known?.digest === (await digest(again))) return known.result;

  const conditions = await work.conditions;
  const asked = METHODS.map((method) => ({ method, answers: new Map<string, string>() }));
  const recorders = asked.map(({ method, answers }) => {
    const record = (path: string): unknown => {
      const given = disk[method](path);
      if (!answers.has(path)) answers.set(path, answerOf(machine, given));
      return given;
    };
    return [method, record];
  });
  const result = await work.run({ ...machine, disk: { ...disk, ...(Object.fromEntries(recorders) as object) } });
  if (conditions !== undefined && work.isLasting(result)) {
    const used = asked.filter(({ answers }) => answers.size > 0);
    cache.write(kind, key, {
      questions: used.map(({ method, answers }) => [method, [...answers.keys()].join('\0')]),
      digest: await digest(used.flatMap(({ answers }) => [...answers.values()])),
      result,
    });
  }
  return result;
}
