import { cached } from '../base/cache';
import { findLinks } from '../markdown/links';
import { plainTextOf } from '../model/relink';
import type { Doc } from './claims/documents';
import { eachDoc } from './shared/each-doc';
import { defineCheck } from './shared/check';
import { at, editFix, replaceFix } from './shared/report';

const wikiLinksOf = cached(
  (doc: Doc) => findLinks(doc.source, doc.outline.bodyLine, ({ kind }) => kind === 'wiki'),
  (doc) => [doc.passages],
);

/** One finding for each name that a file links to in vain. */
const findDanglingLinks = eachDoc(
  (_, doc) => {
    if (doc.kind === 'instruction') return [];
    const links = wikiLinksOf(doc).filter(
      (link) => !doc.store.resolve(link, doc.path) && !/^memory(?:\.md)?$/i.test(link.target),
    );
    return [...new Set(links.map(({ target }) => target))].map((target) => {
      const own = links.filter((link) => link.target === target);
      const unlink = replaceFix(
        'Make it plain text',
        doc,
        own.map((link) => ({ from: link.from, to: link.to, text: plainTextOf(link) })),
        {
          summary: `Made [[${target}]] plain text.`,
        },
      );
      return {
        ...at(doc, own[0]),
        subject: `[[${target}]]`,
        message: `No topic of this store answers to [[${target}]], though Claude may mean to write one.`,
        identity: target,
        fixes: [...(doc.editable ? [unlink] : []), editFix()],
      };
    });
  },
  (_, doc) => ['store' in doc && doc.store.resolve],
);

export const danglingLink = defineCheck({
  name: 'dangling-link',
  help: 'A wiki link to no topic',
  severity: 'hint',
  group: 'tidy',
  word: 'dangling link',
  run: findDanglingLinks,
});
