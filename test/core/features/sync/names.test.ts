import { expect, test } from 'vitest';
import { describeRemote, parseRemote, projectNameOfOrigin } from '../../../../src/core/features/sync/names';
import { Refusal } from '../../../../src/core/plan/plan';
import { world } from '../../../support/world';

const parse = (text: string, w = world()) => parseRemote(w.context.machine, w.repo, text);

test.each([
  [' HTTPS://git.example/me/memory.git\n', 'https://git.example/me/memory.git'],
  ['https://me@mail.example:p@ss@git.example/m', 'https://me%40mail.example:p%40ss@git.example/m'],
  ['ssh://git@[::1]:2222/~/memory', 'ssh://git@[::1]:2222/~/memory'],
  ['git@git.example:me/memory.git', 'git@git.example:me/memory.git'],
  ['nas:/srv/memory', 'nas:/srv/memory'],
])('%j is the remote %s', (text, remote) => expect(parse(text)).toBe(remote));

test('a folder becomes absolute', () => {
  const w = world();
  expect(['~/my memory.git/', '../my memory.git'].map((text) => parse(text, w))).toEqual(
    Array(2).fill(w.at('~/my memory.git')),
  );
});

test.each([
  '',
  '-usecret',
  '--upload-pack=secret',
  'ext::secret',
  'fd::3',
  'secret://git.example/m',
  'ssh://-osecret/m',
  'ssh://%2dosecret/m',
  'ssh://git@-osecret/m',
  'git@-osecret:m',
  'git.example:-secret',
  'https://git.example/m\nsecret',
  'me:secret@git.example:m',
  'https://me:secret/x@git.example/m',
  'https://me:secret x@git.example/m',
])('%j is refused, and not repeated', (text) => {
  expect(() => parse(text)).toThrow(Refusal);
  expect(() => parse(text)).not.toThrow('secret');
});

test("the project's own origin is refused in any form", () => {
  const w = world({
    '.git/config':
      '[remote "origin"]\r\n\turl = git@git.example:acme/shop.git\r\n[remote "notes"]\n\turl = nas:notes\n',
  });
  expect(() => parse('https://git.example/Acme/shop', w)).toThrow("this project's own origin");
  expect(parse('nas:notes', w)).toBe('nas:notes');
});

test.each([
  ['https://me:secret@git.example/m', 'https://git.example/m'],
  ['https://secret@git.example/m', 'https://git.example/m'],
  ['https://me:se@cr/et@git.example/m', 'https://git.example/m'],
  ['https://git.example/m?token=secret', 'https://git.example/m'],
  ['https://git.example/m?token=se@cret', 'https://…'],
  ["unable to access 'https://me:secret@git.example/m': no", "unable to access 'https://git.example/m': no"],
])('%s is shown as %s', (text, shown) => expect(describeRemote(text)).toBe(shown));

test.each([
  [
    'github.com/acme/shop',
    [
      'https://github.com/acme/shop',
      'https://me:se@cr/et@GitHub.com:443/Acme/Shop.GIT/',
      'https://github.com/acme/shop.git?token=secret',
      'git@github.com:acme/shop.git',
      'github.com:/acme/shop',
      'ssh://git@ssh.github.com:443/acme/shop.git',
      'git+ssh://git@github.com/acme/shop',
    ],
  ],
  ['git.example/2024/shop', ['git@git.example:2024/shop.git', 'ssh://git.example:22/2024/shop']],
  [
    'dev.azure.com/acme/web/shop',
    [
      'https://acme@dev.azure.com/acme/Web/_git/shop',
      'git@ssh.dev.azure.com:v3/acme/Web/shop',
      'https://acme.visualstudio.com/DefaultCollection/Web/_git/shop',
      'acme@vs-ssh.visualstudio.com:v3/acme/Web/shop',
    ],
  ],
  ['dev.azure.com/acme/shop/shop', ['https://dev.azure.com/acme/_git/shop', 'git@ssh.dev.azure.com:v3/acme/shop/shop']],
  ['srv/shop', ['/srv/shop.git', 'file:///srv/shop/.git']],
])('every form of %s has that name', (name, forms) =>
  expect(forms.map(projectNameOfOrigin)).toEqual(forms.map(() => name)),
);
