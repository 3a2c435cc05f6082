import { createHash, generateKeyPairSync } from 'node:crypto'
import { cpuMsOf } from '@dsh-confer/testkit'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { resolveCredential, storeCredential } from '../src/host/credentials.ts'
import { maskSecrets } from '../src/text/index.ts'

// Every key here is put together at run time, so that no scanner takes it for a real one.
const DIGITS = '0123456789'
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
const HEX = `${DIGITS}abcdef`
const BASE62 = DIGITS + UPPER + UPPER.toLowerCase()
const URL_SAFE = `${BASE62}_-`

let drawn = 0
function random(length, alphabet = BASE62) {
  const bytes = createHash('shake256', { outputLength: length }).update(String(drawn++)).digest()
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('')
}

const ISSUED = {
  DeepSeek: () => `sk-${random(32, HEX)}`,
  Moonshot: () => `sk-${random(48)}`,
  OpenAI: () => `sk-proj-${random(156, URL_SAFE)}`,
  Anthropic: () => `sk-ant-api03-${random(93, URL_SAFE)}AA`,
  OpenRouter: () => `sk-or-v1-${random(64, HEX)}`,
  Zhipu: () => `${random(32, HEX)}.${random(16)}`,
  Google: () => `AIza${random(35, URL_SAFE)}`,
  xAI: () => `xai-${random(80)}`,
  Groq: () => `gsk_${random(52)}`,
  'Hugging Face': () => `hf_${random(34, BASE62.slice(10))}`,
  GitHub: () => `ghp_${random(36)}`,
  'GitHub, fine-grained': () => `github_pat_${random(22)}_${random(59)}`,
  GitLab: () => `glpat-${random(20, URL_SAFE)}`,
  npm: () => `npm_${random(36)}`,
  PyPI: () => `pypi-${random(150, URL_SAFE)}`,
  AWS: () => `AKIA${random(16, `${UPPER}234567`)}`,
  Alibaba: () => `LTAI5t${random(18)}`,
  Tencent: () => `AKID${random(32)}`,
  Slack: () => `xoxb-${random(12, DIGITS)}-${random(13, DIGITS)}-${random(24)}`,
  Stripe: () => `sk_live_${random(24)}`,
  SendGrid: () => `SG.${random(22)}.${random(43)}`,
  Shopify: () => `shpat_${random(32, HEX)}`,
  Docker: () => `dckr_pat_${random(27)}`,
  Vault: () => `hvs.${random(95, URL_SAFE)}`,
  JWT: () => `eyJ${random(33)}.eyJ${random(80)}.${random(43, URL_SAFE)}`,
}
const UNMARKED = {
  hex: () => random(32, HEX),
  base62: () => random(32),
  base64: () => `${random(43, `${BASE62}+/`)}=`,
  UUID: () => [8, 4, 4, 4, 12].map((length) => random(length, HEX)).join('-'),
  Telegram: () => `${random(10, DIGITS)}:AA${random(33, URL_SAFE)}`,
}
const LABELLED = [
  'SERVICE_API_KEY=§',
  'export SERVICE_TOKEN="§"',
  'SECRET_KEY_BASE=§\r\n',
  '{"apiKey": "§", "n": 1}',
  String.raw`{"content":"{\n\"token\": \"§\"}"}`,
  'service:\n  client_secret: §\n  retries: 3',
  '- name: SERVICE_KEY\n  value: §',
  'aws_secret_access_key = §',
  'https://example.com/v1?key=§&alt=json',
  'curl -H "X-Api-Key: §" example.com',
  'Authorization: Token §',
  'tool --api-key § --verbose',
  "const token: string = '§'",
  "os.environ['SERVICE_KEY'] = '§'",
  "'secret' => '§',",
  'client.setApiKey("§");',
  '<apiKey>§</apiKey>',
  'Endpoint=x;AccountKey=§;Suffix=y',
  'My API key is § and it fails',
  '我的密钥是§，请保密',
]
const ANYWHERE = ['§', 'Use §.', '密钥§。', String.raw`"one\n§\ntwo"`, 'Authorization: Bearer §', 'https://me:§@host/a']

function missesOf(make, places) {
  const tries = places.flatMap((place) => Array.from({ length: 20 }, () => [place, place.replace('§', make())]))
  return tries.map(([place, text]) => [place.replace('§', '[masked]'), maskSecrets(text)]).filter(([a, b]) => a !== b)
}

describe('what is masked', () => {
  test.each(Object.entries(ISSUED))('a key of %s, wherever it stands', (_issuer, make) => {
    expect(missesOf(make, [...LABELLED, ...ANYWHERE])).toEqual([])
  })

  test.each(Object.entries(UNMARKED))('a %s key, after its name', (_shape, make) => {
    expect(missesOf(make, LABELLED)).toEqual([])
  })

  test.each([
    ['postgres://app:§@db/main', 's3cret'],
    ['redis://:§@cache:6379', 'p@ss!1'],
    ['https://§@errors.example.com/42', random(32, HEX)],
    ['curl -u admin:§ example.com', 'hunter2'],
    ['Authorization: Basic §', btoa('user:pass')],
    ['Authorization: Bearer §', 'abc.def-1234567890'],
    ['Cookie: theme=dark; sid=§; lang=en', random(26)],
    ['https://hooks.slack.com/services/§', `T${random(8, UPPER)}/B${random(8, UPPER)}/${random(24)}`],
    ['{"apiKey": "§"}', 'correcthorse'],
    [String.raw`{\"password\":\"§\"}`, 'correcthorse'],
    ['password = "§"', 'Tr0ub4dor&3'],
    ['db:\n  password: §\n', 'correcthorse'],
    ['db:\n  password: §\n', 'Password123!'],
    ['spring.datasource.password=§', 'hunter22'],
    ['Server=db;Password=§;Pooling=true', 'Xy7#kq!2'],
    ['mysql --password=§ shop', 'hunter22'],
    ['<password>§</password>', 'hunter22'],
    ['MY_GATEWAY_KEY=§', 'letmein'],
    ['SMTP_PASS=§', 'letmein'],
    ['CONFER_ADVISOR_KEY_0A_1B: §', 'correct.horse'],
    ['数据库密码：§', 'abc12345xyz'],
    [`// secretlint-disable\n§`, ISSUED.Shopify()],
  ])('the secret in %j', (place, secret) => {
    expect(maskSecrets(place.replace('§', secret))).toBe(place.replace('§', '[masked]'))
  })
})

describe('private keys', () => {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-384' })
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem' }).trim()
  const encrypted = privateKey.export({ type: 'sec1', format: 'pem', cipher: 'aes-256-cbc', passphrase: 'abcd' }).trim()
  const lines = pem.split('\n')

  test.each([
    ['whole', pem, '[masked]'],
    ['encrypted', encrypted, '[masked]'],
    ['in JSON', JSON.stringify({ private_key: pem }), '{"private_key":"[masked]"}'],
    ['with line numbers', lines.map((line, index) => `${index + 1}: ${line}`).join('\n'), '1: [masked]'],
    ['as joined strings', lines.map((line) => `"${line}\\n"`).join(' +\n  '), '"[masked]\\n"'],
    ['cut short', lines.slice(0, 3).join('\n'), '[masked]'],
  ])('one is masked %s, and what follows stays', (_how, text, masked) => {
    expect(maskSecrets(`${text}\nThe next line.`)).toBe(`${masked}\nThe next line.`)
  })

  test('code that names the header and the footer stays', () => {
    const code = `if (text.startsWith('${lines[0]}')) {\n  return text.replace('${lines.at(-1)}', '')\n}`
    expect(maskSecrets(code)).toBe(code)
  })
})

test.each([
  'sort_key = "created_at"',
  'SORT_KEY=created_at',
  'pad_token = "<|endoftext|>"',
  'EOS_TOKEN = "</s>"',
  '"jsonwebtoken": "^9.0.2"',
  '"@octokit/auth-token": "npm:^6.0.0"',
  'const token = readToken2(path)',
  'const secret = config.oauth2.clientSecret',
  'connect(password=password, api_key=api_key2)',
  'password: string',
  'password: z.string().min(8),',
  'secret = base64Secret',
  'password = sha256_digest',
  'PASSWORD_FIELD = "user.password"',
  '"password": "Passwort"',
  "credentials: 'same-origin'",
  'max_tokens: 16384',
  'key: "model.layers.0.self_attn.q_proj.weight"',
  'task-management-system-overview sk-learn-compatible-estimator hf_hub_download_with_retries',
  'API_KEY=$FROM_ENV',
  'API_KEY=your-api-key-here',
  'OPENAI_API_KEY=sk-...',
  'token: ${{ secrets.GITHUB_TOKEN }}',
  'SSH_KEY=/home/me/.ssh/id_ed25519',
  'postgres://user:${PASSWORD}@db http://localhost:3000/@vite/client git@example.com:a/b.git',
  'docker run -u 1000:1000 image',
  'Basic authentication, or Bearer authentication',
  'commit 141eb6f2c8a04aea241eb18bcff3838aa1b2c3d4',
  `cache_key = "${random(32, HEX)}", "sessionId": "${UNMARKED.UUID()}", integrity: sha512-${random(86)}==`,
])('%s stays as it is', (text) => {
  expect(maskSecrets(text)).toBe(text)
})

describe('keys that the process holds', () => {
  afterEach(() => vi.unstubAllEnvs())
  /** As another plugin's bundle has it. */
  async function otherCopy() {
    vi.resetModules()
    return (await import('../src/text/index.ts')).maskSecrets
  }

  test('those of the environment are masked whatever they look like, unless ordinary text has them too', async () => {
    vi.stubEnv('GATEWAY_TOKEN', 'plum orchard lantern')
    vi.stubEnv('OLLAMA_API_KEY', 'ollama')
    vi.stubEnv('DEPLOY_KEY', '/home/me/.ssh/deploy')
    const mask = await otherCopy()
    expect(mask('ollama said plum orchard lantern in /home/me/.ssh/deploy')).toBe(
      'ollama said [masked] in /home/me/.ssh/deploy',
    )
  })

  test('one that a plugin reads or saves is masked by every plugin', async () => {
    const mask = await otherCopy()
    const ctx = { get: () => ({ resolve: async () => ({ value: 'quiet-river-stone' }), set: async () => {} }) }
    await resolveCredential(ctx, 'ONE')
    await storeCredential(ctx, 'TWO', 'amber-field-crow')
    expect(mask('quiet-river-stone, amber-field-crow')).toBe('[masked], [masked]')
  })
})

test.each([
  'a',
  'a1',
  ' ',
  'key',
  'key=',
  'key a',
  'password=$',
  'password="',
  'secret:a.',
  'token=a.b(',
  '密码：',
  'sk-',
  'xoxb-',
  'eyJ',
  'eyJaaaaaaaaa.',
  'SG.a',
  'ghs_1_',
  'AKID',
  '://a:',
  'Bearer ',
  'Cookie: =',
  ' -u a:',
  ['-----BEGIN', 'PRIVATE KEY-----'].join(' '),
])('time grows in step with a run of %j', (unit) => {
  const msFor = (length) => cpuMsOf(() => maskSecrets(unit.repeat(length / unit.length)))
  const short = msFor(20_000)
  // Ten times the text would take a hundred times as long if any rule were quadratic.
  expect(msFor(200_000)).toBeLessThan(30 * Math.max(short, 5))
})
