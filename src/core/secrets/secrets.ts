import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Span } from '../markdown/links';
import { findPasswords, MAY_HOLD_PASSWORD } from './passwords';
import { splice } from '../text';
import { clipped } from '../words';

export interface Secret extends Span {
  /** The service that it is for, or what kind of thing it is. */
  readonly kind: string;
}

const LONG_WORD = /[\w+/=.-]{20,}/g;
const READABLE = /^(?:(?:[A-Z]?[a-z]*|[A-Z]*)\d*|[a-z]{2,}(?:[A-Z][a-z]{2,})+\d*)$/;

/** Every rule needs a known lead, or a long word that isn't a path or a name. Most texts have neither, and are never scanned. */
const mayHoldOne = (text: string): boolean =>
  /:\/\/[^\s/]+@|xox.-|_authToken=|hooks\.slack|PRIVATE KEY/.test(text) ||
  (text.match(LONG_WORD) ?? []).some((word) =>
    word.split(/[_/.-]/).some((part) => part.length > 15 || !READABLE.test(part)),
  );

/** Has no punctuation, which could mean something in YAML or Markdown. */
export const REDACTED = 'REDACTED';

/** These read the disk, or let a comment in the text hide a secret. */
const UNUSED = /-(?:gcp|filter-comments)$/;

const KINDS: Readonly<Record<string, string>> = {
  aws: 'an AWS key',
  basicauth: 'a password in an address',
  'database-connection-string': 'a database password',
  github: 'a GitHub token',
  gitlab: 'a GitLab token',
  npm: 'an npm token',
  openai: 'an OpenAI key',
  anthropic: 'an Anthropic key',
  privatekey: 'a private key',
};

interface Report {
  readonly range: readonly [number, number];
  readonly message: { readonly id: string; readonly data: Readonly<Record<string, string>> | undefined };
}

/** A rule's range can include the words around the secret, or be off. Its message always quotes what it matched. */
function spanOf(text: string, { range, message }: Report): Span | undefined {
  const quoted = Object.values(message.data ?? {}).sort((a, b) => b.length - a.length)[0] ?? '';
  const at = quoted.length > 7 ? text.indexOf(quoted, range[0]) : -1;
  const [from, to] = at < 0 ? range : [at, at + quoted.length];
  const matched = text.slice(from, to);
  const [, before, password = '', host = ''] = /^(.*?:\/\/[^:/\s]+:)([^@\s]+)@([\w.-]*)/.exec(matched) ?? [];
  if (before !== undefined && password !== 'x-oauth-basic') {
    const isPlaceholder = /^[[<{$*]|^[A-Z_]+$/.test(password);
    // A word as the password of a database on one's own machine is a convention, not a secret.
    const isConvention = /^(?:[\w-]+|127\.0\.0\.1)$/.test(host) && /^[a-z_-]+$/i.test(password);
    return isPlaceholder || isConvention
      ? undefined
      : { from: from + before.length, to: from + before.length + password.length };
  }
  if (before !== undefined) return { from: from + before.indexOf('//') + 2, to: from + before.length - 1 };
  if (message.id === 'AWSAccountID' || /^[[<{$]/.test(matched)) return undefined;
  return { from, to: matched.startsWith('-----') ? to : from + (/^[^\s`'"]*/.exec(matched)?.[0].length ?? 0) };
}

/** The credentials in a text, by secretlint's recommended rules. Its engine is asynchronous, but the rules are not. */
export function findSecrets(text: string): Secret[] {
  const isSuspect = mayHoldOne(text);
  if (!isSuspect && !MAY_HOLD_PASSWORD.test(text)) return [];
  const found: Secret[] = [];
  for (const rule of rules.filter(({ meta }) => isSuspect && !UNUSED.test(meta.id))) {
    const name = rule.meta.id.replace(/^.*rule-/, '');
    const context = {
      createTranslator: () => (id: string, data: Report['message']['data']) => ({ id, data }),
      report(report: Report): void {
        const span = spanOf(text, report);
        const kind = KINDS[name] ?? `a ${name.charAt(0).toUpperCase()}${name.slice(1)} credential`;
        if (span && span.to > span.from && text.slice(span.from, span.to) !== REDACTED) found.push({ ...span, kind });
      },
    };
    void rule
      .create(context as never, { enableIDScanRule: true })
      .file?.({ content: text, filePath: '', ext: '.md' } as never);
  }
  let end = 0;
  return [...found, ...findPasswords(text).map((span) => ({ ...span, kind: 'a password or a key' }))]
    .sort((a, b) => a.from - b.from)
    .filter(({ from, to }) => from >= end && (end = to));
}

/** A text as it may be shown. Its lines stay where they are. */
export const masked = (text: string): string =>
  splice(
    text,
    findSecrets(text).map((secret) => ({
      ...secret,
      text: text.slice(secret.from, secret.to).replace(/[^\r\n]+/g, '••••••••'),
    })),
  );

/** Masks before it clips, since half a secret is no longer recognised. */
export const excerpted = (text: string, limit: number): string =>
  clipped(masked(text.slice(0, limit * 8 + 12_000)), limit);

/** Plain data with every text in it masked. */
export const withoutSecrets = <T>(data: T): T =>
  JSON.parse(JSON.stringify(data, (_, part: unknown) => (typeof part === 'string' ? masked(part) : part))) as T;
