import type { ModelRequest, Reply } from '@dsh-confer/testkit/model'

export const PLUGINS = ['self-review', 'deliberation', 'advisor-group', 'swarm']

const ADVISOR_SYSTEM = 'You are an advisor. Give your own judgement.'
const ROLES = ['independent-alternative', 'trajectory-audit', 'masked-review']

/** Three advisors on the host's own route, who are asked whatever the question is, and however often. */
export function advisorRow(discussion: object = {}) {
  const seat = { provider: 'deepseek-official', model: 'deepseek-v4-pro', systemPrompt: ADVISOR_SYSTEM }
  const advisors = ['Ash', 'Birch', 'Cedar'].map((name) => ({ ...seat, name, id: name.toLowerCase() }))
  const always = { remember: false, trigger: { requireClassifier: false }, quota: { enabled: false } }
  return { id: 'dsh-advisor-group', config: { advisors, discussion, ...always } }
}

export function callTool(name: string, args: object): Reply {
  return { toolCalls: [{ name, arguments: args }] }
}

/** A `deliberate` call with one branch of each role. */
export function deliberateCall(goal: string, incumbent: string): Reply {
  const branches = ROLES.map((role) => ({
    label: role,
    role,
    focus: 'Check the approach against the facts.',
    recentSteps: role === 'masked-review' ? 1 : undefined,
  }))
  return callTool('deliberate', { goal, incumbent, branches })
}

export type SideCall = 'review' | 'branch' | 'advisor' | 'driver' | 'copy'

/** Which of Confer's calls a request is. The Primary's is none of them. */
export function sideCallOf(request: ModelRequest): SideCall | undefined {
  const { system, userText } = request
  if (userText.startsWith('Check a draft answer')) return 'review'
  if (system.includes(ADVISOR_SYSTEM)) return 'advisor'
  if (system.startsWith('You chair')) return 'driver'
  if (roleOf(request)) return 'branch'
  return userText.includes('Pause your work') ? 'copy' : undefined
}

export function roleOf({ userText }: ModelRequest): string | undefined {
  return [...userText.matchAll(/\{"role":"([\w-]+)","items":\[\{"content":"\.\.\."/g)].at(-1)?.[1]
}

/** A well-formed reply to a side call. */
export function soundReply(call: SideCall, request: ModelRequest): string {
  const item = { kind: 'suggestion', certainty: 'likely', content: 'Test the edge case.' }
  return {
    review: '{"verdict":"ok"}',
    branch: JSON.stringify({ role: roleOf(request), status: 'update', items: [item] }),
    advisor: 'Keep it simple.',
    driver: request.userText.includes('AGREED') ? 'AGREED\nAll advise simplicity.' : 'All advise simplicity.',
    copy: 'The copy remembers.',
  }[call]
}
