import type { Uri } from 'vscode';
import type { Library } from '../host/library';
import { createBackground } from './background';
import type { Model } from './model';

type Input<Question extends keyof Library> = Parameters<Library[Question]> extends [unknown, infer Own] ? [Own] : [];

/** The worker that answers questions about the whole machine. */
export interface Librarian {
  dispose(): void;
  ask<Question extends keyof Library>(
    question: Question,
    ...input: Input<Question>
  ): Promise<Awaited<ReturnType<Library[Question]>>>;
}

export function createLibrarian(extension: Uri, model: Model): Librarian {
  const background = createBackground(extension);
  return {
    async ask(question, ...[input]) {
      let answer: unknown;
      await background.run(model.snapshot, { kind: 'ask', question, input }, new AbortController().signal, (news) => {
        if (news.kind === 'answer') answer = news.answer;
      });
      return answer as never;
    },
    dispose: () => background.dispose(),
  };
}
