// Credentials that are known by the words before them or by a general form, which secretlint's rules leave out.
import type { Span } from '../markdown/links';

const NAME = String.raw`(?:pass(?:word|wd|phrase)|pwd|secret(?:[_ -]?key)?|(?:api|access|auth|private|license)[_ -]?(?:key|token)|token|パスワード|密码|密钥|비밀번호|пароль)`;
const NAMED = new RegExp(
  String.raw`${NAME}["'*\`]{0,3}(?: ?[:=：](?:\r?\n)? ?| is )[ *]{0,3}["'\`]?(?<value>[!#-&*+\--:=?-Z^_a-z|~]{8,200})(?![\w(\[{<])`,
  'dgi',
);
const FORMS = [
  NAMED,
  /\bBearer (?<value>[\w.~+/-]{20,500})/dg,
  /\b(?<value>eyJ[\w-]{10,500}\.eyJ[\w-]{10,4000}\.[\w-]{16,700}|AIza[\w-]{35})/dg,
  /\b[a-z+]{2,20}:\/\/[\w.-]{0,100}:(?<value>[^\s@/]{6,100})@/dg,
  /\b(?:sshpass -p ?|mysql [^\n]{0,80} -p|curl [^\n]{0,80}?-u [\w.@-]+:)["']?(?<value>[^\s"'`]{8,100})/dg,
];

export const MAY_HOLD_PASSWORD = new RegExp(`${NAME}|sshpass|mysql|curl`, 'i');

/** A real one mixes letters and digits. A name, a path, a version or a placeholder reads as words. */
function looksReal(value: string): boolean {
  const isWords =
    /^(?:[a-z]+\d{0,3}|[A-Z]+\d{0,3}|\d+)(?:[-_./:=]+(?:[a-z]+\d{0,3}|[A-Z]+\d{0,3}|\d+[a-z]?))+$|^[a-z]+\d{0,4}$|^(?:[A-Z]?[a-z]{2,}(?![a-z])\d{0,3}\.?){2,}(?:[A-Z]\d{1,2})?$/.test(
      value,
    );
  return (
    /\d/.test(value) &&
    /[a-z]/i.test(value) &&
    !isWords &&
    !/^[$%*./~]|^[a-z]:\/|\/[^/]*\.[a-z]{2,5}$|example|xxx|changeme|your|dummy|fake|test|1234|\.\.\./i.test(value)
  );
}

export const findPasswords = (text: string): Span[] =>
  FORMS.flatMap((form) => [...text.matchAll(form)]).flatMap(({ indices, groups }) => {
    const [from = 0] = indices?.groups?.value ?? [];
    const value = groups?.value?.replace(/[.:*]{1,9}$/, '') ?? '';
    return looksReal(value) && !groups?.value?.endsWith('...') ? [{ from, to: from + value.length }] : [];
  });
