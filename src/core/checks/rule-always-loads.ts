import { bomOf, splice } from '../base/text';
import { scopeOf } from '../loading/rule-scope';
import { splitFrontmatter } from '../markdown/loaded-text';
import { defineCheck, type CheckFunction } from './shared/check';
import { at, editFix, replaceFix, type Report } from './shared/report';
import { pathsField } from './shared/rule-frontmatter';

const findUnreadPaths: CheckFunction = ({ snapshot, docs }) =>
  docs.flatMap((doc): Report[] => {
    const { source } = doc;
    const isRule =
      doc.kind === 'instruction' &&
      !doc.file.scope &&
      doc.file.importers.length === 0 &&
      /[/\\]rules[/\\]/.test(doc.path);
    // Other editors' keys for the same thing.
    const field = isRule
      ? (pathsField(source, 'paths') ?? pathsField(source, 'globs?|path|applyTo|include|fileMatchPattern'))
      : undefined;
    const meansAll = field?.patterns.every((pattern) => /^\*\*(?:\/\*\*?)?$|^\*$/.test(pattern));
    if (!field || meansAll || /^alwaysApply: *true/m.test(source)) return [];

    const lead = { from: bomOf(source).length, to: source.indexOf('---'), text: '' };
    const splices = [...(lead.to > lead.from ? [lead] : []), field.holding(field.patterns)];
    const works = scopeOf(splitFrontmatter(splice(source, splices)).frontmatter) !== undefined;
    const cause =
      field.key !== 'paths'
        ? `Claude Code reads "paths" and not "${field.key}"`
        : lead.to > lead.from
          ? "Its frontmatter doesn't start on the first line"
          : "Claude Code can't parse its frontmatter";
    const name = snapshot.setup.label(doc.path);
    const fix = replaceFix('Write it as paths', doc, splices, {
      summary: `${name} now loads only for ${field.patterns.join(', ')}.`,
    });
    return [
      {
        ...at(doc, field),
        subject: `${field.key}: ${field.patterns.join(', ')}`,
        message: `${cause}, so this rule loads at every start.`,
        fixes: [...(works && doc.editable ? [fix] : []), editFix('Edit the frontmatter')],
      },
    ];
  });

export const ruleAlwaysLoads = defineCheck({
  name: 'rule-always-loads',
  help: "A rule whose paths Claude Code can't read",
  severity: 'warning',
  group: 'repair',
  word: 'always loads',
  run: findUnreadPaths,
});
