import { setTimeout as sleep } from 'node:timers/promises'
import { useHost } from '@dsh-confer/testkit/e2e'
import { json, serve, streams, writeEvents } from '@dsh-confer/testkit/provider'
import { expect, test } from 'vitest'
import { ROW, script } from './script.ts'

const host = useHost({ plugins: ['advisor-group'], web: false })

const USAGE = { choices: [], usage: { prompt_tokens: 30, completion_tokens: 7 } }
const says = (content, reason) => ({ choices: [{ index: 0, delta: { content }, finish_reason: reason }] })
const refuseTemperature = json({ error: { message: 'invalid temperature: only 1 is allowed for this model' } }, 400)

const SERVERS = {
  unfinished: streams([says('No finish reason.'), USAGE, '[DONE]']),
  async slow(response) {
    await sleep(2500)
    await writeEvents(response, [says('Worth ')])
    await sleep(2500)
    await streams([says('the wait.', 'stop'), USAGE, '[DONE]'])(response)
  },
  rootless: json({ error: 'Unexpected endpoint or method. (POST /chat/completions)' }),
  missing: (response) => response.writeHead(404).end('404 page not found'),
  fixed: (response, request) =>
    ('temperature' in request.body ? refuseTemperature : streams([says('At my own heat.', 'stop')]))(response),
}

test('untidy servers, through direct endpoints and through routes of the host', async () => {
  const server = await serve((response, request) => SERVERS[request.url.split('/')[1]](response, request))
  const names = Object.keys(SERVERS)
  const baseURL = (name, way) => `${server.url}/${name}/${way}`
  const advisor = (id, fields) => ({ id, name: id, model: 'some-model', temperature: 0.2, ...fields })
  const direct = names.map((name) =>
    advisor(`direct-${name}`, { provider: 'custom', baseURL: baseURL(name, 'direct') }),
  )
  // The host runs eight children at most.
  const hosted = names.map((name) =>
    advisor(`host-${name}`, { provider: name, ...(['rootless', 'missing'].includes(name) && { tools: 'off' }) }),
  )
  const profile = { api: 'openai-completions', apiKeyEnv: 'DEEPSEEK_API_KEY', models: [{ id: 'some-model' }] }
  const providers = Object.fromEntries(names.map((name) => [name, { ...profile, baseURL: baseURL(name, 'host') }]))
  const discussion = { maxRounds: 1, style: 'panel', maxAdvisorsPerCall: 10 }
  host.patch = [
    {
      insert: [
        {
          id: 'impatient-client',
          name: new URL('impatient-client.mjs', import.meta.url).href,
          config: { control: baseURL('slow', 'plain') },
        },
      ],
    },
    { id: 'llm-pi-ai', config: { providers } },
    { id: ROW, config: { advisors: [...direct, ...hosted], discussion } },
  ]
  host.model.use(script())

  const { stderr } = await host.headless('@advisors may I run the migration?')

  const report = host.model.requests.at(-1).toolResults[0].text
  const requestsTo = (name, way) => server.requests.filter(({ url }) => url.startsWith(`/${name}/${way}/`))
  const answerOf = (id) => new RegExp(`<answer by="${id}".*\n(.*)`).exec(report)?.[1]
  const failureOf = (id) => new RegExp(`^${id} (?:gave no answer|was truncated).*`, 'm').exec(report)?.[0]
  for (const way of ['direct', 'host']) {
    expect([answerOf(`${way}-unfinished`), failureOf(`${way}-unfinished`)]).toEqual(['No finish reason.', undefined])
    expect(failureOf(`${way}-rootless`)).toContain('/v1')
    expect(failureOf(`${way}-missing`)).toContain('/v1')
    expect(['unfinished', 'rootless', 'missing'].map((name) => requestsTo(name, way).length)).toEqual([1, 1, 1])
    expect(answerOf(`${way}-fixed`)).toBe('At my own heat.')
    expect(requestsTo('fixed', way).map(({ body }) => [body.temperature, 'tools' in body])).toEqual([
      [0.2, true],
      [undefined, true],
    ])
    expect([answerOf(`${way}-slow`), requestsTo('slow', way).length]).toEqual(['Worth the wait.', 1])
  }
  expect(stderr).toContain('A plain fetch ended with UND_ERR_HEADERS_TIMEOUT')
})
