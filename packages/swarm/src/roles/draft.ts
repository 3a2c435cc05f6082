import { callModel, readModelJson } from '@dsh-confer/core/calls'
import { lastRequestOf, readSessionLog } from '@dsh-confer/core/host'
import { failed, succeeded, withDeadline, type Outcome } from '@dsh-confer/core/outcome'
import { clip, fence, maskSecrets } from '@dsh-confer/core/text'
import * as v from 'valibot'
import type { Plugin } from '../plugin.ts'
import type { SessionContent } from '../routing/index.ts'
import { contentOf } from '../sessions/content.ts'
import { fold, folderOf, isAskable } from '../sessions/entry.ts'
import type { Role } from '../wire.ts'
import { ROLE_LIMITS } from './roles.ts'

const DRAFTS = 12
const SAMPLE_CHARACTERS = 600
const READ_MS = 30_000
const CALL_MS = 120_000

const TASK = `Give each session above a role, so that a colleague knows what to ask it.
"name" is two or three words. "duty" is one short sentence. Use the language of the session.
Reply with JSON only: {"roles":[{"session":1,"name":"…","duty":"…"}]}`

const text = (limit: number) =>
  v.pipe(
    v.string(),
    v.transform((value) => value.trim().slice(0, limit).toWellFormed()),
  )
const Draft = v.object({
  session: v.pipe(v.union([v.number(), v.string()]), v.transform(Number)),
  name: v.pipe(text(ROLE_LIMITS.name), v.nonEmpty()),
  duty: v.optional(text(ROLE_LIMITS.duty), ''),
})

/** Proposes roles for the most recent sessions that have none, on the model of the latest. It saves nothing. */
export async function draftRoles({ runtime, roster, roles }: Plugin): Promise<Outcome<Role[]>> {
  const survey = await roster.survey()
  if (!survey.ok) return survey
  const unnamed = survey.value.entries.filter((entry) => isAskable(entry) && !entry.roleName).slice(0, DRAFTS)
  if (unnamed.length === 0) return succeeded([])

  const logs = await withDeadline({ timeoutMs: READ_MS, signals: [runtime.unloading] }, (signal) =>
    Promise.all(unnamed.map(({ id }) => readSessionLog(runtime.ctx, id, signal))),
  )
  if (!logs.ok) return logs
  const route = logs.value.map(({ events }) => lastRequestOf(events)?.config).find((config) => config !== undefined)
  if (!route) return failed('unavailable', { en: 'No session has used a model yet.', zh: '还没有任何会话使用过模型。' })

  const isPrivate = (id: string) => roster.isExcluded({ id })
  const prompt = [...logs.value.map((log, at) => describe(contentOf(log, isPrivate), at)), TASK].join('\n\n')
  const reply = await callModel(runtime, { purpose: 'draft-roles', route, prompt, timeoutMs: CALL_MS })
  if (!reply.ok) return { ok: false, failure: reply.failure }
  const json = readModelJson(reply.text, 'roles')
  if (!json.ok) return json

  const drafts = usableDrafts(json.value.roles, unnamed, [...roles.all().values()])
  return drafts.length > 0
    ? succeeded(drafts)
    : failed('unreadable', { en: 'The model proposed no usable role.', zh: '模型没有给出可用的角色。' })
}

function describe({ title = '', cwd, messages }: SessionContent, index: number): string {
  const said = messages.filter(({ origin }) => origin !== 'opinion')
  const ends = [said[0]?.text, said.at(-1)?.text].map((part = '') => clip(maskSecrets(part), SAMPLE_CHARACTERS / 2))
  return fence('session', ends.join('\n'), { number: index + 1, title, folder: folderOf(cwd) ?? '' })
}

function usableDrafts(proposed: unknown, sessions: { id: string }[], saved: Role[]): Role[] {
  const drafts: Role[] = []
  for (const item of Array.isArray(proposed) ? proposed : []) {
    const parsed = v.safeParse(Draft, item)
    if (!parsed.success) continue
    const { session, name, duty } = parsed.output
    const sessionId = sessions[session - 1]?.id
    const clashes = [...saved, ...drafts].some((role) => role.sessionId === sessionId || fold(role.name) === fold(name))
    if (sessionId && !clashes) drafts.push({ sessionId, name, duty })
  }
  return drafts
}
