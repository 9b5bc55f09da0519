import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countLineBreaks, linesOf, withLf, withoutBom } from '../../src/core/base/text';
import { codeClaimsOf } from '../../src/core/checks/claims/claims';
import { filesToCheck } from '../../src/core/checks/claims/files-to-check';
import { indexOfTerm } from '../../src/core/features/search/match';
import { parseSearchQuery } from '../../src/core/features/search/query';
import { cutIndex } from '../../src/core/loading/cut';
import { decidingPattern, isInRuleScope, parseRuleScope, rulePatternMatcher } from '../../src/core/loading/rule-scope';
import { readFrontmatter, yamlProblem } from '../../src/core/markdown/frontmatter';
import { importSpans, importTargets } from '../../src/core/markdown/imports';
import { findFileNames, findLinkDefinitions, findLinks } from '../../src/core/markdown/links';
import { loadedText } from '../../src/core/markdown/loaded-text';
import { outlineOf, titleOfBlock } from '../../src/core/markdown/outline';
import { renderHtmlWithLinks } from '../../src/core/markdown/render-page';
import { takeSnapshot } from '../../src/core/model/snapshot';
import { flattenIndexItems, parseIndexItems } from '../../src/core/model/stores/index-items';
import { gitFolder } from '../support/files';
import { memoryMachine } from '../support/memory-machine';
import { forAll, noise, noisyFile } from '../support/noise';

const expectAscending = (...numbers) => expect(numbers).toEqual(numbers.toSorted((a, b) => a - b));
const ends = (spans) => spans.flatMap(({ from, to }) => [from, to]);

test('blocks lie in order inside their parents, and each has a title', () => {
  forAll(noisyFile, (text) => {
    const outline = outlineOf(text);
    const walk = (blocks, from, to) => {
      expectAscending(from, ...blocks.flatMap(({ start, ownEnd, end }) => [start, ownEnd, end]), to);
      for (const block of blocks) {
        expect(titleOfBlock(outline, block)).toMatch(/^[^\n]+$/);
        walk(block.children, block.ownEnd, block.end);
      }
    };
    expect(outline.lines.join('')).toBe(withLf(withoutBom(text)));
    walk(outline.blocks, Math.min(outline.bodyLine, outline.lines.length), outline.lines.length);
  });
});

test("frontmatter leaves the file's end as the body, at the line that it names", () => {
  forAll(noisyFile, (text) => {
    const { body, bodyLine, fields } = readFrontmatter(text);
    expect(yamlProblem(text)).not.toBe('');
    expect(text.endsWith(body)).toBe(true);
    expect(countLineBreaks(text.slice(0, text.length - body.length))).toBe(bodyLine);
    for (const value of fields.values()) expect(value).toBeTypeOf('string');
  });
});

test('links lie in order inside the text, each around its target', () => {
  forAll(noisyFile, (text) => {
    for (const links of [findLinks(text), findLinkDefinitions(text), findFileNames(text, 0, () => true)]) {
      expectAscending(0, ...links.flatMap(({ from, at, to }) => [from, at.from, at.to, to]), text.length);
    }
  });
});

test('a rendered page has no tag from its text, and links only to its own ids', () => {
  forAll(noise, (text) => {
    expect(renderHtmlWithLinks(text, () => ({ id: 'x', dangles: false }))).not.toMatch(
      /<(?:div|img|!--)|<a href="(?!#")/,
    );
  });
});

test('each import stands at an @, and none is listed twice', () => {
  forAll(noise, (text) => {
    for (const { from } of importSpans(text)) expect(text[from]).toBe('@');
    const targets = importTargets(text);
    expect(targets).toEqual([...new Set(targets)].filter(Boolean));
  });
});

test('only comments are taken out of the body that loads', () => {
  forAll(noisyFile, (text) => {
    const { comments, text: loaded } = loadedText(text);
    expectAscending(0, ...ends(comments), text.length);
    for (const { from, to } of comments) expect(text.slice(from, to)).toMatch(/^<!--[^]*-->$/);
    if (!text.includes('<!--')) expect(text.endsWith(loaded)).toBe(true);
  });
});

test("an index's listings lie in order around their links, and its cut is a start of it", () => {
  forAll(noisyFile, (text) => {
    const listings = flattenIndexItems(parseIndexItems(outlineOf(text), ({ target }) => target)).flatMap(
      (item) => item.listings,
    );
    expectAscending(0, ...listings.flatMap(({ from, link, to }) => [from, link.from, link.to, to]), text.length);
    const long = `${text}\n`.repeat(20);
    const cut = cutIndex(long);
    expect(loadedText(long).text.trim().startsWith(cut.text)).toBe(true);
    expectAscending(0, cut.line ?? 0, linesOf(long).length);
  });
});

test("a file is in a rule's scope only if one of its patterns brings it in", () => {
  const frontmatter = noise.chain((text) => fc.constantFrom(`paths: ${text}`, `paths: ${JSON.stringify(text)}`));
  forAll(frontmatter, (yaml) => {
    const scope = parseRuleScope(yaml) ?? { patterns: [], lines: [] };
    for (const file of ['a', 'src/a.ts', 'b.md']) {
      if (isInRuleScope(scope, file)) expect(scope.patterns).toContain(decidingPattern(scope, file, true));
      else if (!yaml.includes('!')) expect(scope.patterns.filter((one) => rulePatternMatcher(one)(file))).toEqual([]);
    }
  });
});

test('claims lie inside their sentences, and those inside the file', () => {
  forAll(
    noisyFile,
    (text) => {
      const store = '/home/dev/.claude/projects/-shop/memory';
      const files = { '/shop/CLAUDE.md': text, [`${store}/MEMORY.md`]: text, [`${store}/a.md`]: text };
      const machine = memoryMachine({ ...gitFolder('/shop'), ...files });
      const docs = filesToCheck(takeSnapshot(machine, { folder: '/shop', folders: [] }, () => false));
      expect(docs.length).toBeGreaterThanOrEqual(2);
      for (const doc of docs) {
        for (const { sentence, from, to } of codeClaimsOf(doc)) {
          expectAscending(0, sentence.from, from, to, sentence.to, doc.source.length);
        }
      }
    },
    200,
  );
});

test('each term of a query is found in its own text', () => {
  forAll(fc.oneof(noise, fc.string({ unit: 'binary' })), (text) => {
    const { terms, loose } = parseSearchQuery(text);
    expect(terms.length).toBeLessThanOrEqual(16);
    for (const term of [...terms, ...loose]) expect(indexOfTerm(term.whole, term)).toBeGreaterThanOrEqual(0);
  });
});
