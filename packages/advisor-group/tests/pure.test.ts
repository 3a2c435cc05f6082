import { splitThinking } from '@dsh-confer/core/text'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { starterPanel } from '../src/config/starter-panel.ts'
import { countDissenters } from '../src/discussion/dissent.ts'
import { isAnswer } from '../src/discussion/head-count.ts'
import { MessageWriter } from '../src/discussion/message-writer.ts'
import { keptOnResume, nextMove } from '../src/discussion/next-move.ts'
import { splitToolMarkup } from '../src/discussion/tool-markup.ts'
import { localSigns, verdictOn } from '../src/screening/classify.ts'
import { mentionsAdvisors } from '../src/screening/triggers.ts'

const SEEDED = { seed: 5, numRuns: 300 }

describe('the classifier', () => {
  const reasonFor = (query, allowWebFallback = true) =>
    verdictOn(localSigns(query), query.confidence, { confidenceThreshold: 0.6, allowWebFallback }).reason

  test.each([
    ['Is warfarin safe with ibuprofen?', 'high-risk'],
    ['华法林能和布洛芬一起吃吗？', 'high-risk'],
    ['What is the latest dosage advice?', 'high-risk'],
    ['Does the GPL cover dynamic linking?', 'specialist'],
    ['這個架構合理嗎？', 'specialist'],
    ["What is today's weather?", 'current-facts'],
    ['今天的汇率是多少？', 'current-facts'],
    ['Fix the syntax of this issue template', 'routine'],
    ['帮我重命名这个文件', 'routine'],
  ])('%s is %s', (question, reason) => {
    expect(reasonFor({ question })).toBe(reason)
  })

  test('confidence counts only under the threshold, and comes before web search', () => {
    const reasons = [0, 0.59, 0.6].map((confidence) => reasonFor({ question: 'Who won?', confidence }))
    expect(reasons).toEqual(['low-confidence', 'low-confidence', 'current-facts'])
    expect(reasonFor({ question: 'Who won?' }, false)).toBe('routine')
  })

  test('another language is judged by its English gist', () => {
    expect(reasonFor({ question: '¿Cuánto tomo?', questionEn: 'What dose?' })).toBe('high-risk')
  })
})

test.each([
  ['@advisors, why?', true],
  ['Ask @Advisors.', true],
  ['请＠顾问群看看', true],
  ['mail team@advisors.com', false],
  ['install @advisors/core', false],
  ['open @advisors.ts', false],
  ['what does `@advisors` do?', false],
  ['```\n@顾问群\n```', false],
])('%j is a mention: %s', (typed, expected) => {
  expect(mentionsAdvisors(typed)).toBe(expected)
})

describe('tool markup', () => {
  const prose = fc.stringMatching(/^[\w .,\n]*$/)
  const prefix = fc.constantFrom('', '｜DSML｜', '｜｜', '｜｜DSML｜｜')
  const calls = fc.array(
    fc.record({
      name: fc.constantFrom('read', 'grep'),
      arguments: fc.dictionary(fc.constantFrom('path', 'limit'), fc.oneof(prose, fc.integer(), fc.boolean())),
    }),
    { minLength: 1 },
  )
  const outer = fc.constantFrom('tool_calls', 'function_calls')
  const markup = fc.tuple(prefix, outer, calls).map(([mark, tag, written]) => {
    const element = (name, attributes, body) => `<${mark}${name}${attributes}>${body}</${mark}${name}>`
    const parameter = ([key, value]) =>
      element('parameter', ` name="${key}" string="${typeof value === 'string'}"`, value)
    const invoke = (one) =>
      element('invoke', ` name="${one.name}"`, Object.entries(one.arguments).map(parameter).join('\n'))
    return { written, text: element(tag, '', `\n${written.map(invoke).join('\n')}`) }
  })

  test('comes apart into its prose and its calls', async () => {
    const property = fc.property(prose, markup, prose, (before, { text, written }, after) => {
      expect(splitToolMarkup(before + text + after)).toEqual({ text: before + after, calls: written })
    })
    await fc.assert(property, SEEDED)
  })

  test('is left alone in a code fence, closed or not', async () => {
    const property = fc.property(markup, fc.constantFrom('```', '~~~~'), fc.boolean(), ({ text }, fence, closed) => {
      const reply = `See:\n${fence}\n${text}\n${closed ? fence : ''}`
      expect(splitToolMarkup(reply)).toEqual({ text: reply, calls: [] })
    })
    await fc.assert(property, SEEDED)
  })

  test('cut anywhere, gives only whole calls', async () => {
    const property = fc.property(markup, fc.nat(), ({ text, written }, cut) => {
      const opened = text.indexOf('>') + 1
      const split = splitToolMarkup(text.slice(0, opened + (cut % (text.length - opened))))
      expect(split).toEqual({ text: '', calls: written.slice(0, split.calls.length) })
    })
    await fc.assert(property, SEEDED)
  })

  test.each([
    ['<tool_call>\n{"name": "read", "arguments": {"path": "a"}}\n</tool_call>', [{ path: 'a' }]],
    ['<tool_call>{"name": "read", "arguments": 3}</tool_call>', []],
    ['<tool_call>read\n<arg_key>path</arg_key><arg_value>a</arg_value></tool_call>', []],
    ['<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read<｜tool▁sep｜>{}<｜tool▁call▁end｜><｜tool▁calls▁end｜>', []],
    ['<|tool_calls_section_begin|><|tool_call_begin|>functions.read:0<|tool_calls_section_end|>', []],
  ])('of other models is no advice either: %s', (written, args) => {
    const split = splitToolMarkup(`Before.${written}After.`)
    expect([split.text, split.calls.map((one) => one.arguments)]).toEqual(['Before.After.', args])
  })

  test('a tag named in a sentence takes nothing with it', () => {
    const reply = 'Your parser misses <tool_calls> tags, so fix its pattern.'
    expect(splitToolMarkup(reply).text).toBe(reply)
  })

  test('a bubble is the same however the reply is chunked', async () => {
    // A tag that punctuation follows is read as a word of a sentence.
    const afterTag = prose.filter((words) => !/^[.,]/.test(words))
    const property = fc.property(
      afterTag,
      afterTag,
      markup,
      fc.integer({ min: 5, max: 60 }),
      (thought, said, { text }, size) => {
        const writer = new MessageWriter({ kind: 'answer', round: 1 }, new AbortController().signal)
        const reply = `<think>${thought}</think>${said}${text}`
        const soFar = {}
        for (let at = 0; at < reply.length; at += size) {
          const { answer, thinking } = splitThinking(reply.slice(0, at + size))
          writer.onChunk({}, Object.assign(soFar, { text: answer, reasoning: thinking }))
        }
        expect(writer.message).toMatchObject({ text: said.trim(), reasoning: thought.trim() })
      },
    )
    await fc.assert(property, SEEDED)
  })
})

test('whatever fails and wherever it stops, a run ends and no answer is lost or asked for twice', async () => {
  const FATES = {
    done: { state: 'done', text: 'Advice' },
    stopped: { state: 'stopped', text: 'Adv' },
    cut: { state: 'failed', text: 'Adv', problem: { cause: 'cut' } },
    auth: { state: 'failed', text: '', problem: { cause: 'auth' } },
    error: { state: 'failed', text: '', problem: { cause: 'error' } },
    capped: { state: 'failed', text: '', problem: { cause: 'token-cap' } },
  }
  const plan = fc.record({
    style: fc.constantFrom('relay', 'panel'),
    seats: fc.subarray([{ id: 'a' }, { id: 'b' }, { id: 'c' }], { minLength: 1 }),
    lastRound: fc.integer({ min: 1, max: 5 }),
    autoDeepen: fc.boolean(),
  })
  const fates = fc.array(fc.constantFrom(...Object.values(FATES)), { maxLength: 30, size: 'max' })

  const property = fc.property(plan, fates, (fields, upcoming) => {
    const run = { ...fields, firstRound: 1, messages: [] }
    const answers = []
    const left = [...upcoming]
    let move = nextMove(run)
    for (let moves = 0; move.kind !== 'finish' && moves < 200; moves++) {
      const { kind, round, seats = [] } = move
      const headings = {
        ask: seats.map(({ id }) => ({ kind: 'answer', advisorId: id })),
        deepen: [{ kind: 'question' }],
        synthesise: [{ kind: 'synthesis' }],
      }
      const said = (headings[kind] ?? []).map((heading) => ({ ...heading, round, ...(left.shift() ?? FATES.done) }))
      run.messages.push(...said)
      answers.push(...said.filter(isAnswer))
      if (kind === 'give-up' || said.some(({ state }) => state === 'stopped')) {
        run.messages = keptOnResume(run.messages)
      }
      move = nextMove(run)
    }
    expect(move.kind).toBe('finish')
    expect(run.messages.filter(isAnswer)).toEqual(answers)
    expect(new Set(answers.map(({ advisorId, round }) => advisorId + round)).size).toBe(answers.length)
  })
  await fc.assert(property, SEEDED)
})

test('a starter panel needs one model, and makes do with it', () => {
  expect(starterPanel([], 'en')).toEqual([])
  expect(starterPanel([{ provider: 'p', model: 'm' }], 'en').map(({ model }) => model)).toEqual(['m', 'm', 'm'])
})

test.each([
  [
    '## Agreement\nAda is right.\n## Dissent\n- **Ben**: unlike Ada, fears lag.\n- Ben also doubts it.\n## Check\nAda knows.',
    1,
  ],
  ['## Dissent\n1. Ada Two objects.\n2. Ben objects.', 2],
  ['## 分歧\n小王认为会有延迟。', 1],
  ['## Dissent\nNobody: Ada and Ben agree.\nBenchmarks back them.', 0],
  ['Ben objects, under no heading.', 0],
])('the dissenters in %j are %i', (text, count) => {
  const seats = ['Ada', 'Ada Two', 'Ben', '小王'].map((name) => ({ name }))
  expect(countDissenters({ seats, messages: [{ kind: 'synthesis', state: 'done', text }] })).toBe(count)
})
