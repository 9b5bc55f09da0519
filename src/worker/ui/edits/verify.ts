// Verify, and the two ways to take an entry back to Claude Code.
import { commands, env, QuickPickItemKind, Range, Uri, window, type QuickPickItem } from 'vscode';
import { readText } from '../../../core/base/files';
import type { Place } from '../../../core/base/text';
import { lineCount } from '../../../core/base/words';
import { fixPrompt } from '../../../core/checks/claims/fix-prompt';
import { describeUse } from '../../../core/checks/claims/provenance';
import type { Verified } from '../../../core/checks/claims/verify';
import type { Verification } from '../../../host/review/review';
import type { Background } from '../../services/thread';
import { forNotice, forPicker, showFailure } from '../../services/messages';
import type { Model } from '../../services/model';
import type { Reviews } from '../../services/checker';
import { findingsOn } from '../rows/marks';
import type { Cover } from '../row';

/** What is verified: an entry's own text first, and then a topic's index line. */
export interface Verifiable {
  readonly title: string;
  readonly covers: readonly Cover[];
}

type Item = QuickPickItem & { readonly run?: () => unknown };

const ICONS = { gone: 'error', 'not found': 'question', confirmed: 'pass' };

export interface Verifier {
  /** Lists what the entry says of the code, each with its evidence. */
  verify(entry: Verifiable): Promise<void>;
  /** Copies a prompt that asks Claude Code to check the entry. */
  copyFixPrompt(entry: Verifiable): Promise<void>;
}

export function createVerifier(model: Model, reviews: Reviews, background: Background): Verifier {
  async function claimsOf({ covers }: Verifiable, signal: AbortSignal): Promise<Verification> {
    const scopes = covers.map(({ path, line = 0, text }) => ({
      path,
      start: line,
      end: text === undefined ? Infinity : line + lineCount(text),
    }));
    let result: Verification = { claims: [], gap: undefined };
    await background.run(
      model.snapshot,
      { kind: 'verify', scopes },
      signal,
      (news) => news.kind === 'verified' && (result = news.verification),
    );
    return result;
  }

  function open({ path, line }: Place): unknown {
    const isFolder = model.snapshot.setup.machine.disk.stat(path).kind === 'folder';
    return commands.executeCommand(isFolder ? 'revealInExplorer' : 'vscode.open', Uri.file(path), {
      selection: new Range(line, 0, line, 0),
    });
  }

  async function copyPrompt({ covers }: Verifiable, claims: readonly Verified[]): Promise<void> {
    const [own] = covers;
    if (!own) return;
    const found = findingsOn(reviews.findings, covers).map(({ message }) => message);
    const checked = claims
      .map(({ text, evidence }) => `${text} ${evidence}`)
      .filter((words) => !found.some((message) => message.includes(words)));
    const text = own.text ?? readText(model.snapshot.setup.machine, own.path) ?? '';
    await env.clipboard.writeText(
      fixPrompt(own.path, own.line, text, [...found, ...checked.map((words) => `${words}.`)]),
    );
    void window.showInformationMessage('Copied a prompt with the entry and the evidence. Paste it into Claude Code.');
  }

  function originItems({ covers: [own] }: Verifiable): Item[] {
    const { provenance } = reviews.state;
    if (!own || own.text !== undefined) return [];
    const { machine, project, label } = model.snapshot.setup;
    const origin = provenance?.files[own.path]?.origin;
    const use = provenance
      ? describeUse(provenance, own.path, machine.now())
      : "The transcripts haven't been read yet.";
    const resume = `claude --resume ${origin?.session ?? ''}`;
    const where =
      origin?.cwd === undefined || origin.cwd === project?.cwd ? 'the folder that Claude starts in' : label(origin.cwd);
    const copy = async (): Promise<void> => {
      await env.clipboard.writeText(resume);
      void window.showInformationMessage(forNotice(`Copied "${resume}". Run it in ${where}.`));
    };
    return [
      { label: `$(history) ${forPicker(use)}`, run: () => open({ path: own.path, line: 0 }) },
      ...(origin
        ? [{ label: '$(terminal) Copy the command that resumes its conversation', detail: resume, run: copy }]
        : []),
    ];
  }

  function itemsOf(entry: Verifiable, { claims }: Verification): Item[] {
    return [
      ...claims.flatMap(({ text, status, evidence, place }, at): Item[] => [
        ...(claims[at - 1]?.status === status ? [] : [{ label: status, kind: QuickPickItemKind.Separator }]),
        {
          label: `$(${ICONS[status]}) ${forPicker(text)}`,
          [status === 'gone' ? 'detail' : 'description']: forPicker(evidence),
          run: () => open(place),
        },
      ]),
      { label: '', kind: QuickPickItemKind.Separator },
      ...originItems(entry),
      {
        label: '$(copy) Copy a fix prompt',
        description: 'for Claude Code to judge it',
        run: () => copyPrompt(entry, claims),
      },
    ];
  }

  function verify(entry: Verifiable): Promise<void> {
    const control = new AbortController();
    const picker = window.createQuickPick<Item>();
    Object.assign(picker, {
      title: forPicker(`Verify "${entry.title}"`),
      placeholder: 'Reading the code and its history…',
      busy: true,
    });
    picker.onDidHide(() => {
      control.abort();
      picker.dispose();
    });
    picker.onDidAccept(() => {
      const run = picker.selectedItems[0]?.run;
      picker.hide();
      Promise.resolve(run?.()).catch(showFailure);
    });
    picker.show();
    return claimsOf(entry, control.signal).then(
      (verification) => {
        const { claims, gap } = verification;
        const placeholder =
          claims.length === 0
            ? 'It names no path, script, symbol or value to check'
            : gap
              ? `What is not found may be gone, since ${gap}`
              : 'Select a claim to open its evidence';
        Object.assign(picker, { items: itemsOf(entry, verification), busy: false, placeholder });
      },
      (error: unknown) => {
        picker.hide();
        throw error;
      },
    );
  }

  async function copyFixPrompt(entry: Verifiable): Promise<void> {
    const work = claimsOf(entry, new AbortController().signal);
    const { claims } = await window.withProgress({ location: { viewId: 'memoryLens.review' } }, () => work);
    await copyPrompt(entry, claims);
  }

  return { verify, copyFixPrompt };
}
