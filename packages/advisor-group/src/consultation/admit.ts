import { randomUUID } from 'node:crypto'
import type { Session } from '@dsh-confer/core/host'
import { chargeOf } from '@dsh-confer/core/runs'
import { maskSecrets } from '@dsh-confer/core/text'
import { fit } from '../attachments/fit.ts'
import { recall, remembered } from '../memory/recall.ts'
import type { Plugin } from '../plugin.ts'
import { bypass, screen, type Screening } from '../screening/screen.ts'
import { recordSample } from '../store/samples.ts'
import type { AdvisorRun } from '../wire.ts'
import { continued } from './follow-up.ts'
import { attachmentsFor, blankRun, refuseArguments, refuseUnseen, type Caller, type Request } from './request.ts'
import { chooseSeats } from './seats.ts'
import { skip, type Skip } from './skip.ts'

const REASON_BY_ACTION = {
  consult: 'daily-limit-reached',
  search: 'web-search-recommended',
  decline: 'classifier-rejected',
} as const satisfies Record<Screening['action'], string>

/** The run that a request starts, resumes or finds in memory, or the reason for none. */
export async function admit(plugin: Plugin, ask: Request, caller: Caller): Promise<AdvisorRun | Skip> {
  const refusal = refuseArguments(ask)
  if (refusal) return refusal
  if (!plugin.settings.get().enabled) return skip('disabled')
  if (!ask.sessionId?.trim()) return opened(plugin, ask, caller)
  return refuseAtCap(plugin, caller.agent.session) ?? continued(plugin, ask, caller)
}

function refuseAtCap({ runtime }: Plugin, session: Session): Skip | undefined {
  const capped = runtime.ledger.refusal(chargeOf(session))
  return capped && skip('token-cap', capped.failure.message)
}

async function opened(plugin: Plugin, ask: Request, caller: Caller): Promise<AdvisorRun | Skip> {
  const config = plugin.settings.get()
  const { session } = caller.agent
  const seating = chooseSeats(config, ask.advisorIds)
  if ('reason' in seating) return seating
  const question = maskSecrets(ask.question?.trim() ?? '')
  if (!question) return skip('missing-question')

  const { maxRounds, autoDeepen, stopWhenAgreed, blindRanking, maxAttachedChars } = config.discussion
  const style = ask.style ?? config.discussion.style
  const attachments = fit(await attachmentsFor(plugin, ask, caller), maxAttachedChars)
  const run: AdvisorRun = {
    ...blankRun(ask, caller),
    ...seating,
    consultationId: randomUUID(),
    chosen: { advisorIds: ask.advisorIds, style: ask.style },
    workspace: session.header.cwd,
    question,
    attachments,
    style,
    firstRound: 1,
    lastRound: maxRounds,
    autoDeepen,
    stopWhenAgreed,
    blindRanking: blindRanking && style === 'panel' && maxRounds > 1,
  }
  const found = config.remember && !ask.fresh ? await recall(plugin, run, caller) : undefined
  Object.assign(run, found && { earlierId: found.earlier.consultationId, precedent: found.precedent })
  if (found?.isSame) return remembered(run, found.earlier)
  const refusal = refuseAtCap(plugin, session) ?? refuseUnseen(ask, attachments)
  return refusal ?? (await refuseToPay(plugin, run, ask, caller)) ?? run
}

/** Screens the question, and takes one from the quota if it passes. */
async function refuseToPay(plugin: Plugin, run: AdvisorRun, ask: Request, caller: Caller): Promise<Skip | undefined> {
  const { trigger, quota } = plugin.settings.get()
  const { agent, signal, byCommand, byButton } = caller
  const { confidence, questionEn } = ask
  const { question } = run
  const screening =
    byCommand || byButton
      ? bypass('command')
      : await screen(
          plugin.runtime,
          { question, questionEn, confidence },
          { session: agent.session, signal, run, trigger },
        )
  signal.throwIfAborted()
  const escalated = screening.action === 'consult'
  const launched = escalated && (await plugin.quota.take(quota))
  const { sessionId } = run
  if (trigger.requireClassifier && !plugin.runtime.privacy.isPrivate(sessionId)) {
    const { provider, reason } = screening
    plugin.history.noteSession(agent.session.header)
    recordSample(plugin.runs.store, { sessionId, question, provider, reason, escalated, launched, confidence })
  }
  if (!launched) return skip(REASON_BY_ACTION[screening.action])
  plugin.runtime.ledger.score('consultation')
  return undefined
}
