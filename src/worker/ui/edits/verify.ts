// Verify, and the two ways to take an entry back to Claude Code.
import { readText } from '../../../core/base/files';
import type { FileLine } from '../../../core/base/text';
import { lineCount } from '../../../core/base/words';
import { buildFixPrompt } from '../../../core/checks/claims/fix-prompt';
import { describeLastUse } from '../../../core/checks/claims/provenance';
import type { VerifiedClaim } from '../../../core/checks/claims/verify';
import { allBlocks } from '../../../core/markdown/blocks';
import { outlineOf, textOfLines } from '../../../core/markdown/outline';
import { Refusal } from '../../../core/plan/plan';
import type { Verification } from '../../../host/checks/check-project';
import type { PickItem } from '../../../protocol/dialogs';
import { withProgress } from '../../services/callbacks';
import type { Checker } from '../../services/checker';
import { editor } from '../../services/editor';
import { maskForPicker, showInfo } from '../../services/messages';
import type { SnapshotModel } from '../../services/model';
import { cancellableJobId, type BackgroundThread } from '../../services/thread';
import { pickOne } from '../pickers';
import type { CoveredText, TreeRow } from '../row';
import { withoutLoadNumber } from '../rows/file-rows';
import { findingsOn } from '../rows/marks';

/** What is verified: an entry's own text first, and then a topic's index line. */
export interface EntryToVerify {
  readonly title: string;
  readonly covers: readonly CoveredText[];
}

/** A finding stands for its topic, or for its line in a file of many entries. */
export function entryOfRow(model: SnapshotModel, { finding, covers, label }: TreeRow): EntryToVerify | undefined {
  if (!finding) return covers && { title: withoutLoadNumber(label), covers };
  const { path, line, text, subject } = finding;
  const topic = model.snapshot.stores.flatMap(({ store }) => store?.topics.get(path) ?? [])[0];
  if (!topic && !/\.md$/i.test(path)) throw new Refusal('That finding is not about an entry.');
  const outline = outlineOf(readText(model.snapshot.setup.machine, path) ?? '');
  const block =
    topic || !text ? undefined : allBlocks(outline.blocks).findLast(({ start, end }) => start <= line && line < end);
  return {
    title: topic?.title ?? subject,
    covers: [block ? { path, line: block.start, text: textOfLines(outline, block) } : { path }],
  };
}

type Item = PickItem & { readonly run?: () => unknown };

const ICONS = { gone: 'error', 'not found': 'question', confirmed: 'pass' };

function placeholderFor({ claims, gap }: Verification): string {
  if (claims.length === 0) return 'It names no path, script, symbol or value to check';
  return gap ? `What is not found may be gone, since ${gap}` : 'Select a claim to open its evidence';
}

/** Checks one entry against the code, when the user asks. */
export interface EntryVerifier {
  /** Lists what the entry says of the code, each with its evidence. */
  verify(entry: EntryToVerify): Promise<void>;
  /** Copies a prompt that asks Claude Code to check the entry. */
  copyFixPrompt(entry: EntryToVerify): Promise<void>;
}

export function createEntryVerifier(model: SnapshotModel, checker: Checker, thread: BackgroundThread): EntryVerifier {
  function claimsOf({ covers }: EntryToVerify, signal: AbortSignal): Promise<Verification | undefined> {
    const scopes = covers.map(({ path, line = 0, text }) => ({
      path,
      start: line,
      end: text === undefined ? Infinity : line + lineCount(text),
    }));
    return thread.run('verify', cancellableJobId(thread, signal), scopes);
  }

  function open(place: FileLine): Promise<void> {
    const isFolder = model.snapshot.setup.machine.disk.stat(place.path).kind === 'folder';
    return isFolder ? editor.revealFolder(place.path) : editor.open(place, false);
  }

  async function copyPrompt({ covers }: EntryToVerify, claims: readonly VerifiedClaim[]): Promise<void> {
    const [own] = covers;
    if (!own) return;
    const found = findingsOn(checker.findings, covers).map(({ message }) => message);
    const checked = claims
      .map(({ text, evidence }) => `${text} ${evidence}`)
      .filter((words) => !found.some((message) => message.includes(words)));
    const text = own.text ?? readText(model.snapshot.setup.machine, own.path) ?? '';
    await editor.copy(buildFixPrompt(own.path, own.line, text, [...found, ...checked.map((words) => `${words}.`)]));
    void showInfo('Copied a prompt with the entry and the evidence. Paste it into Claude Code.');
  }

  function originItems({ covers: [own] }: EntryToVerify): Item[] {
    const { provenance } = checker.state;
    if (!own || own.text !== undefined) return [];
    const { machine, project, label } = model.snapshot.setup;
    const origin = provenance?.files[own.path]?.origin;
    const use = provenance
      ? describeLastUse(provenance, own.path, machine.now())
      : "The transcripts haven't been read yet.";
    const resume = `claude --resume ${origin?.session ?? ''}`;
    const where =
      origin?.cwd === undefined || origin.cwd === project?.cwd ? 'the folder that Claude starts in' : label(origin.cwd);
    const copy = async (): Promise<void> => {
      await editor.copy(resume);
      void showInfo(`Copied "${resume}". Run it in ${where}.`);
    };
    return [
      { label: `$(history) ${maskForPicker(use)}`, run: () => open({ path: own.path, line: 0 }) },
      ...(origin
        ? [{ label: '$(terminal) Copy the command that resumes its conversation', detail: resume, run: copy }]
        : []),
    ];
  }

  function itemsOf(entry: EntryToVerify, { claims }: Verification): Item[] {
    return [
      ...claims.flatMap(({ text, status, evidence, place }, at): Item[] => [
        ...(claims[at - 1]?.status === status ? [] : [{ label: status, isSeparator: true }]),
        {
          label: `$(${ICONS[status]}) ${maskForPicker(text)}`,
          [status === 'gone' ? 'detail' : 'description']: maskForPicker(evidence),
          run: () => open(place),
        },
      ]),
      { label: '', isSeparator: true },
      ...originItems(entry),
      {
        label: '$(copy) Copy a fix prompt',
        description: 'for Claude Code to judge it',
        run: () => copyPrompt(entry, claims),
      },
    ];
  }

  async function verify(entry: EntryToVerify): Promise<void> {
    const control = new AbortController();
    const picked = await pickOne<Item>({
      title: maskForPicker(`Verify "${entry.title}"`),
      placeholder: 'Reading the code and its history…',
      items: [],
      async load() {
        const verification = await claimsOf(entry, control.signal);
        return verification && { placeholder: placeholderFor(verification), items: itemsOf(entry, verification) };
      },
    });
    control.abort();
    await picked?.run?.();
  }

  async function copyFixPrompt(entry: EntryToVerify): Promise<void> {
    const verification = await withProgress({ view: 'review' }, claimsOf(entry, new AbortController().signal));
    if (verification) await copyPrompt(entry, verification.claims);
  }

  return { verify, copyFixPrompt };
}
