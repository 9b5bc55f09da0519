import type { Uri } from 'vscode';
import type { Snapshot } from '../../core/model/snapshot';
import type { WorkerQueries } from '../../host/jobs/machine-jobs';
import { createBackground, type Background } from './thread';
import type { Model } from './model';

type Input<Question extends keyof WorkerQueries> =
  Parameters<WorkerQueries[Question]> extends [unknown, infer Own] ? [Own] : [];
type Answer<Question extends keyof WorkerQueries> = Promise<Awaited<ReturnType<WorkerQueries[Question]>>>;

/** Its thread ends after this long without a question, which gives its memory back. */
const IDLE_MS = 10_000;

/** The worker that answers questions about the whole machine. */
export interface WorkerClient {
  dispose(): void;
  ask<Question extends keyof WorkerQueries>(question: Question, ...input: Input<Question>): Answer<Question>;
}

export async function ask<Question extends keyof WorkerQueries>(
  background: Background,
  snapshot: Snapshot,
  question: Question,
  ...[input]: Input<Question>
): Answer<Question> {
  let answer: unknown;
  await background.run(snapshot, { kind: 'ask', question, input }, new AbortController().signal, (news) => {
    if (news.kind === 'answer') answer = news.answer;
  });
  return answer as never;
}

export function createWorkerClient(extension: Uri, model: Model): WorkerClient {
  const background = createBackground(extension);
  let holdsTexts = false;
  let idle: NodeJS.Timeout | undefined;
  return {
    ask(question, ...input) {
      if (question === 'fill' || question === 'forget') holdsTexts = question === 'fill';
      return ask(background, model.snapshot, question, ...input).finally(() => {
        clearTimeout(idle);
        idle = setTimeout(() => holdsTexts || background.rest(), IDLE_MS).unref();
      });
    },
    dispose: () => background.dispose(),
  };
}
