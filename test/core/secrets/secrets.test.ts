import { expect, test } from 'vitest';
import { findSecrets, maskSecrets, maskSecretsDeep } from '../../../src/core/secrets/secrets';
import { armoured, base64, base64Url, capitals, digits, drawn, hex, uuid } from '../../support/credentials';

const foundIn = (text) => findSecrets(text).map(({ from, to }) => text.slice(from, to));

/** Each value in each wording, at its `¤`, where exactly that value isn't what is found. Also with CRLF and a BOM. */
const misses = (wordings, values) =>
  wordings
    .flatMap((wording) => [wording, `\uFEFF${wording.replaceAll('\n', '\r\n')}\r\n`])
    .flatMap((wording) => values.map((value) => [wording.replace('¤', () => value), value]))
    .filter(([text, value]) => foundIn(text).join('\n') !== value)
    .map(([text]) => `${JSON.stringify(text)} gave ${JSON.stringify(foundIn(text))}`);

const GENERATED = [
  'k7Qm2xVb9LpZr5Tn',
  'Xk7mQ2vL;9pR4tZw',
  'k7Qm2xVb9,LpZr5TnW',
  'Tr7k9Qm2(Lx5vB8',
  'p@8WcY#6d/Hs0Jf!',
  '$w9Kq&2Zx=v7:Lm',
  'Latestk7Qm2xVb1234',
  'x7k2m9qp4zw8',
];
const CHOSEN = [
  'Summer2024!',
  'hunter22',
  'blue-Tiger-42',
  'Tr0ub4dor&3',
  'Größe#2031',
  'P@ssw0rd!x',
  'Maple.Syrup.88',
  'Tr0mbone.Hill',
];

test('a password is found whole after its name', () => {
  const wordings = [
    'password: ¤',
    '- **Password**: ¤',
    '- **Password:** `¤`',
    'Password (staging): ¤',
    'password    = ¤',
    'DB_PASS=¤',
    'export PGPASSWORD="¤"',
    'SMTP_PASSWORD_PROD=¤ npm start',
    '`MYSQL_PWD=¤`',
    'spring.datasource.password=¤',
    '{"user": "app", "dbPassword": "¤"}',
    '{\\"password\\":\\"¤\\"}',
    "'password' => '¤',",
    'password := "¤"',
    'connect(user="app", passwd="¤")',
    '<password>¤</password>',
    '<add key="Password" value="¤" />',
    '- name: DB_PASSWORD\n  value: ¤',
    'password: |\n  ¤',
    'The password:\n\n```\n¤\n```',
    'Server=db;User Id=sa;Password=¤;Initial Catalog=shop',
    'Driver={SQL Server};Uid=sa;Pwd=¤;',
    'jdbc:postgresql://db/shop?user=app&password=¤&ssl=true',
    'machine api.acme.io login dev password ¤',
    'requirepass ¤',
    "CREATE USER app IDENTIFIED BY '¤';",
    "ALTER ROLE app WITH PASSWORD '¤';",
    'tool login --password ¤ --verbose',
    'keytool -storepass ¤',
    'user: dev, pw: ¤',
    '| User | Pass |\n|--|--|\n| admin | ¤ |',
    '## Password\n\n¤',
    'The sa password (dev box) is still ¤; rotate it.',
    '.setPassword("¤")',
    'The password is ¤.',
    'The password\nis ¤.',
    "Sudo asks for a password; it's ¤, as on the kiosk.",
    '- The password for the staging\n  database is ¤, as before.',
    '> The password for staging is\n> ¤ until May.',
    '- Password\n  - ¤\n- Host',
    'Backup codes:\n\n1. ¤',
    '| Host | Login |\n|--|--|\n| stg | bob / ¤ |',
    'The password for the staging database is `¤`, and it never changes.',
    'Log in as admin with password `¤`.',
    'We changed the wifi password to "¤" (ask before sharing).',
    '(the passphrase is ¤, as before)',
    '| Setting | Value |\n|---|---|\n| Password | `¤` |',
    '| Host | User | Password |\n| --- | --- | --- |\n| db1 | app | ¤ |',
    'Das Passwort lautet ¤.',
    'Le mot de passe de la base est « ¤ ».',
    'La contraseña es ¤',
    'Пароль от базы: ¤',
    'パスワードは¤です。',
    '数据库密码：¤，不要提交',
    '비밀번호는 ¤입니다',
    'mysql -u root -p¤ shop',
    "sshpass -p '¤' ssh deploy@host",
    'curl -u admin:¤ https://acme.io',
    'redis-cli -h cache -a ¤',
    'postgres://app:¤@db.acme.io/app',
    '`amqps://app:¤@mq.acme.io:5671/?heartbeat=30`',
    'redis://:¤@cache:6379',
  ];
  expect(misses(wordings, [...GENERATED, ...CHOSEN])).toEqual([]);
});

test('a strong password is found near a word for logging in', () => {
  const wordings = [
    'Staging login: admin / ¤',
    'Basic auth: preview / ¤',
    'Grafana creds are `admin:¤`',
    'Use `qa@acme.io` / `¤` on staging.',
    '`¤` is the password of the router.',
    'Sign in as the reviewer with ¤ and skip the tour.',
    '## Passwords\n\n- staging: ask\n- demo: ¤',
    'The password that we all use on the staging machine is\n`¤`.',
    'app:¤@tcp(db:3306)/shop',
  ];
  expect(misses(wordings, ['k7Qm2xVb9LpZr5Tn', 'Summer2024!', 'w9K#q2Zx!v7Lm'])).toEqual([]);
});

test.for([
  ['PASSWORD=¤', 'correcthorsebattery'],
  ['passphrase: "¤"', 'correct horse battery staple'],
  ['The password is `¤`.', 'Blue Tiger 42!'],
  ['The passphrase for the vault is\n"¤".', 'amber otter lantern'],
  ['* pw: ¤', 'purplekettlemonday'],
  ['Get into the router as admin with ¤ if need be.', 'Hedgehog_Lane42'],
  ['Wifi password: ¤', 'purple-otter-dances-twice'],
  ['App password: ¤', 'qzvk xjwp mbhf ygtd'],
  ['Seed phrase: ¤', 'ripple lunar fabric oyster gadget velvet canyon tiger mango orbit sketch walnut'],
  ['Login: admin / ¤', 'Winter2031'],
  ['The door PIN is ¤.', '739154'],
  ['password: ¤', '83920174'],
  ['Credentials: ops / ¤', 'Nimbus-Falcon-83'],
  ['Use `¤` as the token.', uuid()],
  ['Paste ¤ into the form.', drawn(40)],
  ['Jenkins: ci / ¤', 'J3nk!ns#2031'],
  ['JWT_SECRET=¤', 'orange-whale-2031'],
])('%s finds %s', ([wording, value]) => expect(misses([wording], [value])).toEqual([]));

test.for([
  ['Recovery codes: 8f3k-29dk, 7h2m-55xq and `9w4t-31zb`, then log in', ['8f3k-29dk', '7h2m-55xq', '9w4t-31zb']],
  ['Backup codes:\n- 8f3k-29dk\n- 7h2m-55xq\n- See phase2b', ['8f3k-29dk', '7h2m-55xq']],
  ['api_key: >-\n  k7Qm2xVb9LpZr5Tn\n  w9Kq2Zx\nregion: eu', ['k7Qm2xVb9LpZr5Tn\n  w9Kq2Zx']],
  ['- Reset the password\n- phase2done', []],
  ['Ask for the password\nRegion: useast1x', []],
  ['The password is `not set here`.', []],
  ['The password is cryptographically random.', []],
  ['The password is `openssl rand -hex 32`.', []],
  ['| Host | User |\n|--|--|\n| stg | deploy2024 |', []],
])('%j holds %j', ([text, values]) => expect(foundIn(text)).toEqual(values));

test('a key is found whole after its name', () => {
  const wordings = [
    'API key (prod): `¤`',
    'SECRET_KEY_BASE=¤',
    'ENCRYPTION_KEY=¤',
    'client_secret: ¤',
    '"accessToken": "¤",',
    'curl -H "X-Api-Key: ¤" https://acme.io',
    'Authorization: Bearer ¤',
    'Authorization: Basic ¤',
    'Cookie: session=¤; theme=dark',
    'https://acme.io/v1/items?apikey=¤&page=2',
    'AccountName=shop;AccountKey=¤;EndpointSuffix=core.windows.net',
    '//registry.acme.io/:_authToken=¤',
    'deploy --token ¤',
    'The Datadog key for the EU site is ¤.',
    'PrivateKey = ¤',
    '| Service | API key |\n|---|---|\n| Maps | `¤` |',
    'APIキー：¤',
    'Der API-Schlüssel ist ¤',
  ];
  const values = [
    drawn(24),
    hex(32),
    hex(40),
    hex(128),
    uuid(),
    `${base64(43)}=`,
    base64Url(40),
    capitals(32),
    base64(700),
  ];
  expect(misses(wordings, values)).toEqual([]);
});

test('a token is found by its form alone', () => {
  const tokens = [
    ...['sk-or-v1-', 'dop_v1_', 'shpat_', 'sbp_', 'sntryu_'].map((prefix) => prefix + hex(64)),
    ...['sk-ant-oat01-', 'sk-proj-', 'GOCSPX-', 'AIza', 'glpat-', 'pypi-', 'ya29.'].map(
      (prefix) => prefix + base64Url(35),
    ),
    ...['ghp_', 'whsec_', 'sk_live_', 'hf_', 'npm_', 'xai-', 'unheardof_'].map((prefix) => prefix + drawn(36)),
    `AKIA${capitals(16)}`,
    `xoxb-${digits(12)}-${digits(13)}-${drawn(24)}`,
    `SG.${base64Url(22)}.${base64Url(43)}`,
    `glc_${base64(80)}==`,
    `eyJ${base64Url(30)}.eyJ${base64Url(900)}.${base64Url(43)}`,
    `M${drawn(25)}.${drawn(6)}.${base64Url(38)}`,
    `${hex(32)}-us21`,
    `AGE-SECRET-KEY-1${capitals(58)}`,
  ];
  expect(misses(['¤', 'Use ¤.', '(`¤`)', '**¤**', 'X=¤', '使用¤即可'], tokens)).toEqual([]);
});

test.for([
  ['https://hooks.slack.com/services/T0A1B2C3D/B4E5F6G7H/¤', drawn(24)],
  ['https://discord.com/api/webhooks/112233445566778899/¤', base64Url(68)],
  ['https://¤@git.acme.io/shop.git', hex(40)],
  ['https://¤:x-oauth-basic@git.acme.io/shop.git', hex(40)],
  ['https://acme.blob.core.windows.net/a?sp=r&sig=¤', `${drawn(20)}%2B${drawn(22)}%3D`],
  ['https://api.telegram.org/bot7301234598:¤/sendMessage', `AAF${base64Url(32)}`],
])('the credential in %s is found', ([wording, value]) => expect(misses([wording], [value])).toEqual([]));

const body = [base64(64), base64(64), `${base64(10)}==`];

test.for([
  ...['', 'RSA ', 'EC ', 'DSA ', 'OPENSSH ', 'ENCRYPTED '].map((type) => [type, armoured(`${type}PRIVATE KEY`, body)]),
  ['PGP', armoured('PGP PRIVATE KEY BLOCK', ['Version: 2', 'Comment: mine', '', ...body, '=ab3D'])],
  [
    'with a passphrase',
    armoured('RSA PRIVATE KEY', ['Proc-Type: 4,ENCRYPTED', `DEK-Info: AES,${hex(32)}`, '', ...body]),
  ],
  ['of one line', armoured('PRIVATE KEY', [base64(64)])],
  ['in a string', armoured('PRIVATE KEY', body).replaceAll('\n', '\\n')],
  ['in a quotation', armoured('PRIVATE KEY', body).replaceAll('\n', '\r\n>   ')],
  ['without its last line', armoured('PRIVATE KEY', body).replace(/\n.*$/, '')],
  ['without its first and last lines', `MIIEow${'IBAAKC'}${body.join('\n')}`],
  ['encoded again', btoa(armoured('RSA PRIVATE KEY', body))],
  ['of PuTTY', ['Private-Lines: 2', body[0], body[1]].join('\n')],
  ['of OpenVPN', armoured('OpenVPN Static key V1', [hex(32), hex(32)])],
])('a private key is found whole: %s', ([, key]) => {
  const text = `Before\n${key}\nKeep it safe.`;
  expect(findSecrets(text)).toEqual([{ from: 7, to: 7 + key.length, kind: 'a private key' }]);
});

test('what only speaks of credentials, or looks like one, is left alone', () => {
  const texts = [
    'password: ${DB_PASSWORD}, token: $GITHUB_TOKEN, secret: {{ vault_secret2 }}, PASSWORD=<your password>',
    'API_KEY=your-api-key-123, token: ghp_xxxxxxxxxxxxxxxxxxxxxxxx, key: sk-abcdefghijklmnop1234567890',
    'password: process.env.DB_PASS_1; secret = sha256(x); password = os.environ["PW2"]',
    'api_key: Rails.application.credentials.production.integrations.stripe_key',
    'The password is in 1Password, at op://dev/db2/password. Passwords are hashed with Argon2id.',
    'Password: required. The password is 12-character or longer. password: string',
    'PASSWORD_FILE=/run/secrets/db2, secretName: shop-tls-2024, max_tokens: 40960000',
    'POSTGRES_PASSWORD=postgres, and postgres://postgres:postgres@localhost:5432/shop',
    `Token refresh was fixed in ${hex(40)} and ${hex(8)}; all tests pass: run2031.`,
    `originSessionId: ${uuid()}`,
    'Push as that user only from main, never from `claude/dazzling-Maple-f852e1`.',
    `아키텍처 페이지: \`${hex(32)}\``,
    `<meta name="google-site-verification" content="${drawn(43)}" />`,
    `The account's instance is i-0${hex(16)}, and its user is cus_${drawn(14)}.`,
    `Public key: ${base64(43)}=, cache key: ${hex(32)}, client_id: ${drawn(24)}, pk_live_${drawn(40)}`,
    `The key is ssh-ed25519 AAAAC3NzaC1lZDI1NTE5${base64(48)} dev@laptop`,
    `The API key is described at https://docs.acme.io/d/${drawn(44)}/edit`,
    armoured('CERTIFICATE', body),
    armoured('PRIVATE KEY', ['...']),
    'mkdir -p build2/output && docker run -p 8080:80 -u 1000:1000 app',
    'http://localhost:3000/@scope/name, git@github.com:acme/shop2.git',
    'password: REDACTED, token: ••••••••',
    '`MODE=dev_bypass` defaults to `user-1`.',
    'The project qzxwvkjhgfdpqzxwvkjh has its keys in the dashboard.',
    `The auth work is on branch \`worktree-agent-${hex(17)}\`.`,
    'It failed in two first-pass case-1 trials. PASS on feature/cart-totals-08.',
    'Values pass through `!isPlan6Draft`, and the key is passed as `$args[0]`.',
    'Key crates:\n- `qzx_physics2d_rtk/` has the physics',
  ];
  expect(texts.flatMap(foundIn)).toEqual([]);
});

test('a path with generated parts is left alone, even where one of them spells a word for a credential', () => {
  const names = ['xsR9PW', 'N9KpwF', 'NyPatC', 'a7KEY2', 'Q3Auth'];
  const paths = names.flatMap((name) => [
    `/dev/shm/work-${name}/state/journal/${hex(16)}`,
    `/w/${name}/cache/objects/shop-${hex(16)}/${hex(12)}`,
  ]);
  expect(paths.filter((path) => foundIn(`Can't write ${path}: permission is denied.`).length > 0)).toEqual([]);
});

test('a value is masked wherever it is repeated, also encoded for an address', () => {
  const value = 'k7Qm/2xVb9+Lp';
  const text = `Try -x${value} first.\n\n\npassword: ${value}, so ${value}\n\n\n?q=${encodeURIComponent(value)}`;
  expect(maskSecrets(text)).toBe('Try -x•••••••• first.\n\n\npassword: ••••••••, so ••••••••\n\n\n?q=••••••••');
  expect(maskSecretsDeep([`Try ${value}`, { line: `password: ${value}` }])).toEqual([
    'Try ••••••••',
    { line: 'password: ••••••••' },
  ]);
});

// A scan that took quadratic time would not end in time on these.
test.for([
  ...[
    'password=',
    'key ',
    'token: a.b.',
    'a://a:',
    'a:a@',
    ' -p',
    ' -u a:',
    'eyJ',
    'sk-',
    'aB3',
    '-',
    ' ',
    '|-',
    '"',
    ')',
  ],
  ...['-----BEGIN PRIVATE KEY-----', 'Private-Lines: 1 ', 'glc_', 'xoxb-a1-', 'password:\n', '| key |\n|---|\n'],
])('a secret is found after 200,000 characters of "%s"', (piece) => {
  const text = `password: ${piece.repeat(200_000 / piece.length)}\n\n.\n\npassword: ${GENERATED[0]}`;
  expect(foundIn(text).at(-1)).toBe(GENERATED[0]);
});

test('a checksum after a token, an Oracle login and an app password of letters are found whole', () => {
  expect(misses(['Log in with\n¤\nand read.'], [`${'ATA'}TT3x${base64Url(180)}=${hex(8).toUpperCase()}`])).toEqual([]);
  expect(misses(['Use `jdbc:oracle:thin:load/¤@//db.internal:1521/DWH`.'], ['Heron_4821'])).toEqual([]);
  expect(misses(['App password: ¤ (the usual one fails).'], ['qzvb mrto wxkd plnh'])).toEqual([]);
  expect(foundIn('App password: look into team safe')).toEqual([]);
});
