import { cached } from '../base/cache';
import { findLinks, type Link } from '../markdown/links';
import { referenceAsPlainText } from '../model/relink';
import type { FileToCheck } from './claims/files-to-check';
import { defineCheck } from './shared/check';
import { forEachFile } from './shared/for-each-file';
import { locationOf, openFileFix, replaceFix, type CheckReport } from './shared/report';
import { inputsOfLinks, strandedTargetOf } from './stores/stranded-link';

const wikiLinksOf = cached(
  (doc: FileToCheck) => findLinks(doc.source, doc.outline.bodyLine, ({ kind }) => kind === 'wiki'),
  (doc) => [doc.passages],
);

/** `[[MEMORY]]` means the index, which is no topic. */
const INDEX_NAME = /^memory(?:\.md)?$/i;

function reportOf(doc: FileToCheck, target: string, links: readonly Link[]): CheckReport {
  const splices = links.map((link) => ({ from: link.from, to: link.to, text: referenceAsPlainText(link) }));
  const unlink = replaceFix('Make it plain text', doc, splices, { summary: `Made [[${target}]] plain text.` });
  return {
    ...locationOf(doc, links[0]),
    subject: `[[${target}]]`,
    message: `No topic of this store answers to [[${target}]], though Claude may mean to write one.`,
    identity: target,
    fixes: doc.editable ? [unlink, openFileFix()] : [openFileFix()],
  };
}

/** One report for each name that a file links to in vain. A topic that is only left behind has a check of its own. */
const findDanglingLinks = forEachFile(({ storeFacts }, doc) => {
  if (!('store' in doc)) return [];
  const dangling = wikiLinksOf(doc).filter(
    (link) =>
      !doc.store.resolve(link, doc.path) && !INDEX_NAME.test(link.target) && !strandedTargetOf(storeFacts, doc, link),
  );
  const linksTo = (target: string): Link[] => dangling.filter((link) => link.target === target);
  return [...new Set(dangling.map(({ target }) => target))].map((target) => reportOf(doc, target, linksTo(target)));
}, inputsOfLinks);

export const danglingLink = defineCheck({
  name: 'dangling-link',
  help: 'A wiki link to no topic',
  severity: 'hint',
  group: 'tidy',
  word: 'dangling link',
  run: findDanglingLinks,
});
