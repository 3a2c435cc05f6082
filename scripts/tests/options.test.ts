import { expect, test } from 'vitest'
import { parseOptions } from '../start/options.ts'

const server = { CONFER_BASE_URL: 'http://127.0.0.1:8080/v1/', CONFER_MODEL: 'small' }
const custom = { kind: 'custom', baseUrl: 'http://127.0.0.1:8080/v1', model: 'small', contextWindow: 32768 }

test.each([
  [[], {}, { kind: 'demo' }],
  [[], { DEEPSEEK_API_KEY: '' }, { kind: 'demo' }],
  [[], { DEEPSEEK_API_KEY: 'key' }, { kind: 'deepseek' }],
  [['--demo'], { DEEPSEEK_API_KEY: 'key', ...server }, { kind: 'demo' }],
  [[], { DEEPSEEK_API_KEY: 'key', ...server }, custom],
  [['--model', 'big', '--context=8192'], server, { ...custom, model: 'big', contextWindow: 8192 }],
  [['--base-url', 'http://127.0.0.1:8080/v1/chat/completions', '--model', 'small'], {}, custom],
])('%j with %j chooses the model', (args, env, model) => {
  expect(parseOptions(args, env).model).toEqual(model)
})

test.each([
  [[], {}, { kind: 'pinned', line: '0.1' }],
  [[], { DSH_BIN: 'dsh' }, { kind: 'own', bin: 'dsh' }],
  [['--dsh', '0.2'], { DSH_BIN: 'dsh' }, { kind: 'pinned', line: '0.2' }],
])('%j with %j chooses the host', (args, env, host) => {
  expect(parseOptions(args, env).host).toEqual(host)
})

test.each([
  [[], { kind: 'web', port: 3080 }],
  [['--port', '0'], { kind: 'web', port: 0 }],
  [['--headless', 'Do it'], { kind: 'headless', task: 'Do it' }],
])('%j chooses how to run', (args, run) => {
  expect(parseOptions(args, {}).run).toEqual(run)
})

test.each([
  [['--port', '70000'], '--port must be a whole number from 0 to 65535'],
  [['--port', '1', '--headless', 'x'], 'takes no --port'],
  [['--headless', ' '], 'needs a task'],
  [['--headless', 'two', 'words'], 'quote a task'],
  [['--model', 'small'], '--base-url (or CONFER_BASE_URL) is needed'],
  [['--base-url', 'http://127.0.0.1:8080'], '--model (or CONFER_MODEL) is needed'],
  [['--base-url', 'localhost:8080', '--model', 'small'], 'http or https'],
  [['--base-url', 'http://127.0.0.1:8080', '--model', 'small', '--context', '8k'], '--context must be'],
  [['--dsh', '0.3'], '--dsh must be 0.1 or 0.2'],
  [['--prot', '1'], '--prot'],
])('%j is refused with a reason', (args, reason) => {
  expect(() => parseOptions(args, {})).toThrow(reason)
})
