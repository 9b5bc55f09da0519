// The tokens of the services that secretlint knows.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

/** These read the disk, let a comment in the text hide a secret, or find less than the files beside this one do. */
const UNUSED = /-(?:gcp|filter-comments|basicauth|database-connection-string|privatekey)$/;

const KINDS: Readonly<Record<string, string>> = {
  aws: 'an AWS key',
  github: 'a GitHub token',
  gitlab: 'a GitLab token',
  npm: 'an npm token',
  openai: 'an OpenAI key',
  anthropic: 'an Anthropic key',
};

/** The name of the service whose token this word is. Secretlint's engine is asynchronous, but its rules are not. */
export function serviceOf(word: string): string | undefined {
  const rule = rules.find((rule) => {
    if (UNUSED.test(rule.meta.id)) return false;
    const reports: unknown[] = [];
    const context = { createTranslator: () => () => undefined, report: (report: unknown) => reports.push(report) };
    void rule
      .create(context as never, { enableIDScanRule: true })
      .file?.({ content: word, filePath: '', ext: '.md' } as never);
    return reports.length > 0;
  });
  const name = rule?.meta.id.replace(/^.*rule-/, '');
  return name && (KINDS[name] ?? `a ${name.charAt(0).toUpperCase()}${name.slice(1)} credential`);
}
