// Tells an agent what its prune would take, since that can be more than it quoted.
import { contentAsText } from '../core/plan/diff';
import type { Plan } from '../core/plan/plan';
import type { KnownSecrets } from '../core/secrets/secrets';
import { excerptOf, listOf } from './notes';

/** What goes is a file that the plan removes, or else the text that it puts into the archive. */
export function describePruning({ changes }: Plan, known: KnownSecrets): string[] {
  const removed = changes.find(({ role, after }) => role === 'topic' && after.kind === 'absent');
  if (removed) return [`Accepting it would archive the whole topic ${removed.path}, with its index line.`];
  const archived = changes.filter(({ role, path }) => role === 'archive' && path.endsWith('.md'));
  return [
    'Accepting it would archive this text:',
    ...listOf(archived, 20, ({ after }) => `"${excerptOf(contentAsText(after), known, 600)}"`),
  ];
}
