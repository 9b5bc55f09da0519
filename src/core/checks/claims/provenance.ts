import { age } from '../../base/words';
import type { Setup } from '../../loading/setup';
import type { FileToCheck } from './files-to-check';

/** A conversation's id, which is a UUID. Nothing else from a transcript goes into a command that the user will run. */
export const SESSION_ID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

/** When Claude last opened and last wrote a file. */
interface Touch {
  readonly opened?: number | undefined;
  readonly written?: number | undefined;
}

/** All that is taken from one conversation. */
export interface Transcript {
  readonly session: string;
  readonly isSubagent: boolean;
  readonly since?: number | undefined;
  readonly cwd?: string | undefined;
  readonly files: Readonly<Record<string, Touch & { readonly firstWritten?: number | undefined }>>;
}

/** What the transcripts say of one file. */
interface Trace extends Touch {
  /** The conversation that it came from, while that can be resumed, and the folder to resume it in. */
  readonly origin?: { readonly session: string; readonly cwd: string | undefined } | undefined;
}

/** Where the files came from and when Claude last used them, by path, as far as the transcripts tell. */
export interface Provenance {
  /** How far back the transcripts go. Missing where there are none. */
  readonly since: number | undefined;
  readonly files: Readonly<Record<string, Trace>>;
}

/** Sums up what these transcripts say of each file. */
export function provenanceOf(
  { machine: { paths, disk } }: Setup,
  docs: readonly FileToCheck[],
  transcripts: readonly Transcript[],
): Provenance {
  const touches = new Map<string, (Transcript['files'][string] & { session: string })[]>();
  for (const { files, session } of transcripts) {
    for (const [path, touch] of Object.entries(files)) {
      touches.set(paths.key(path), [...(touches.get(paths.key(path)) ?? []), { ...touch, session }]);
    }
  }
  const resumable = new Map(
    transcripts.filter(({ isSubagent }) => !isSubagent).map(({ session, cwd }) => [session, { session, cwd }]),
  );
  const sorted = (times: readonly (number | undefined)[]): number[] =>
    times.filter((time) => time !== undefined).sort((a, b) => a - b);

  const traces = (transcripts.length > 0 ? docs : []).map((doc): [string, Trace] => {
    const own = [...new Set([doc.path, disk.realPath(doc.path)])].flatMap((path) => touches.get(paths.key(path)) ?? []);
    const [first] = sorted(own.map(({ firstWritten }) => firstWritten));
    const firstWriter = first === undefined ? undefined : own.find(({ firstWritten }) => firstWritten === first);
    const session = doc.kind === 'topic' ? (doc.topic.session ?? firstWriter?.session) : undefined;
    return [
      doc.path,
      {
        opened: sorted(own.map(({ opened }) => opened)).at(-1),
        written: sorted(own.map(({ written }) => written)).at(-1),
        origin: resumable.get(session ?? ''),
      },
    ];
  });
  return { since: sorted(transcripts.map(({ since }) => since))[0], files: Object.fromEntries(traces) };
}

/** A sentence on when Claude last used a file. A topic that was never opened may still work through its index line. */
export function describeLastUse({ since, files }: Provenance, path: string, now: number): string {
  if (since === undefined) return 'There are no transcripts to tell when Claude last used it.';
  const ago = (time: number): string => (age(now - time) === 'today' ? 'today' : `${age(now - time)} ago`);
  const { opened, written } = files[path] ?? {};
  const uses = [
    ...(opened === undefined ? [] : [`opened it ${ago(opened)}`]),
    ...(written === undefined ? [] : [`wrote it ${ago(written)}`]),
  ];
  const reach = `transcripts go back ${age(now - since) === 'today' ? 'less than a day' : age(now - since)}`;
  if (uses.length === 0) return `Claude hasn't opened or written it, and ${reach}.`;
  return `Claude last ${uses.join(' and ')}; ${reach}.`;
}
