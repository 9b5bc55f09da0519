import { findLinks } from '../markdown/links';
import { at, editFix, replaceFix, type Check, type Report } from './finding';

/** One finding for each name that a file links to in vain. */
export const danglingLink: Check = ({ docs }) =>
  docs.flatMap((doc): Report[] => {
    if (doc.kind === 'instruction') return [];
    const links = findLinks(
      doc.source,
      doc.outline.bodyLine,
      (link) => link.kind === 'wiki' && !doc.store.resolve(link, doc.path) && !/^memory(?:\.md)?$/i.test(link.target),
    );
    return [...new Set(links.map(({ target }) => target))].map((target) => {
      const own = links.filter((link) => link.target === target);
      const unlink = replaceFix(
        'Make it plain text',
        doc,
        own.map(({ from, to, label }) => ({ from, to, text: label })),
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
  });
