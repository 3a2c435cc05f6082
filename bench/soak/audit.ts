import { setTimeout as sleep } from 'node:timers/promises'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { PLUGINS } from '../suite.ts'
import type { Leftovers } from './probe.ts'
import { answersTo } from './script.ts'
import type { Trial } from './trial.ts'

const LAST_TIMER_MS = 30_000

function textsOf(events: SessionEvent[], type: 'assistant/message' | 'user/message'): string[] {
  return events.flatMap((event) => {
    if (event.type !== type) return []
    const { content } =
      event.type === 'user/message' ? event.data : (event as SessionEvent<'assistant/message'>).data.message
    return content.map((block) => (block.type === 'text' ? block.text : '')).join('')
  })
}

export async function auditLeftovers(trial: Trial): Promise<void> {
  await trial.quiet()
  // The swarm's index catches up a few seconds after the last Turn.
  const deadline = performance.now() + LAST_TIMER_MS
  let leftovers = await trial.probe<Leftovers>('leftovers')
  while (leftovers.timers.length > 0 && performance.now() < deadline) {
    await sleep(500)
    leftovers = await trial.probe<Leftovers>('leftovers')
  }
  if (leftovers.children > 0) trial.problems.push(`${leftovers.children} children are left.`)
  for (const timer of leftovers.timers) trial.problems.push(`A timer is left, set ${timer}`)
}

export async function auditAsks({ host, sessions, problems }: Trial): Promise<void> {
  for (const sessionId of sessions) {
    const { status, body } = await host.routes('dsh-swarm').get(`incoming?sessionId=${sessionId}`)
    if (status !== 200) problems.push(`The asks of ${sessionId} cannot be read: ${body.error}`)
    else if (JSON.stringify(body).includes('"waiting":true')) problems.push(`An ask to ${sessionId} still waits.`)
  }
}

function auditHistory(trial: Trial, sessionId: string, events: SessionEvent[]): void {
  const { problems } = trial
  const answers = textsOf(events, 'assistant/message')
  for (const { id, kind, excuse } of trial.tasks.filter((task) => task.sessionId === sessionId)) {
    const [answer, ...repeats] = answers.filter((text) => text.startsWith(`Answer ${id}.`))
    if (repeats.length > 0) problems.push(`Task ${id} (${kind}) was answered ${repeats.length + 1} times.`)
    if (answer === undefined && !excuse) problems.push(`Task ${id} (${kind}) has no answer.`)
    if (answer !== undefined && !answersTo(id).includes(answer))
      problems.push(`Task ${id} has a damaged answer: ${answer}`)
    trial.count(
      answer === undefined
        ? `no answer, ${excuse}`
        : answer === answersTo(id)[0]
          ? 'answered as drafted'
          : 'answered, corrected',
    )
  }

  const posted = textsOf(events, 'user/message').filter((text) => text.startsWith('Here is what came'))
  const askIds = posted.flatMap((text) => text.match(/^Ask \S+/gm) ?? [])
  if (new Set(askIds).size < askIds.length) problems.push(`An answer was posted twice to ${sessionId}.`)
  for (const event of events) {
    if (event.type !== 'turn/end' || event.data.reason.kind !== 'error') continue
    problems.push(`A Turn of ${sessionId} failed: ${JSON.stringify(event.data.reason)}`)
  }
}

/** Removes Confer, then reads every session back from disk and continues those that had tasks. */
export async function auditWithoutConfer(trial: Trial): Promise<void> {
  const { host, problems } = trial
  await host.stop()
  await host.remove(...PLUGINS)
  host.model.use(() => 'Still here.')
  await host.start()

  for (const { sessionId } of await host.rpc.sessions()) {
    try {
      const refusal = await trial.probe<string | null>(`open/${sessionId}`)
      if (refusal !== null) throw new Error(refusal)
      trial.count('session opened without Confer')
      if (!trial.sessions.includes(sessionId)) continue
      auditHistory(trial, sessionId, await host.rpc.history(sessionId))
      const { text } = await host.rpc.prompt(sessionId, 'Are you there?')
      if (text !== 'Still here.') problems.push(`${sessionId} does not continue.`)
    } catch (error) {
      problems.push(`${sessionId} does not open: ${(error as Error).message}`)
    }
  }
}
