export const TEST_OUTPUT = 'FAIL shipping.test.js: expected 0 but received 4.9'
export const REASONING = 'private-chain-of-thought'
export const INCUMBENT = 'rounding-theory'

/** The role that a request asks a child to play. The Primary's requests have none. */
export function roleOf(request) {
  if (request.messages.some(({ text }) => text.includes('Review the change above'))) return 'change-review'
  const asked = request.messages.findLast(({ text }) => text.includes('You are a second opinion.'))
  return asked?.text.match(/\{"role":"([\w-]+)","items"/)[1]
}

export const childRequests = (model) => model.requests.filter(roleOf)
export const primaryRequests = (model) => model.requests.filter((request) => !roleOf(request))

export const call = (name, args = {}) => ({ name, arguments: args })
export const finding = (fields = {}) => ({
  kind: 'possible_error',
  certainty: 'likely',
  content: 'The boundary is off.',
  ...fields,
})

export function packet(role, ...items) {
  return JSON.stringify(items.length > 0 ? { role, status: 'update', items } : { role, status: 'no_update' })
}

export const onLine = (fields = {}) => ({
  file: 'size.js',
  line: 1,
  quote: 'const size = bytes',
  problem: 'Without `Math.abs`, a negative size never reaches a larger unit.',
  shown_by: '`formatSize(-3000)` gives "-3000 B", and should give "-3 kB".',
  confidence: 90,
  ...fields,
})
export const review = (...findings) => JSON.stringify({ findings })

export const alternative = (fields = {}) => ({ label: 'other', role: 'independent-alternative', ...fields })
export const audit = (fields = {}) => ({ label: 'audit', role: 'trajectory-audit', ...fields })
export const masked = (fields = {}) => ({ label: 'review', role: 'masked-review', recentSteps: 1, ...fields })

export function deliberation(...branches) {
  const focused = branches.map((branch) => ({ focus: `Focus of ${branch.label}.`, ...branch }))
  return { goal: 'Find why shipping is charged.', incumbent: INCUMBENT, branches: focused }
}

export const deliberate = (...branches) => ({ toolCalls: [call('deliberate', deliberation(...branches))] })

/** The Primary gives `steps` in order, and then answers. Children are answered by `child`. */
export function script(steps, child = (role) => packet(role, finding())) {
  const remaining = [...steps]
  return (request) => {
    const role = roleOf(request)
    return role ? child(role, request) : (remaining.shift() ?? 'Done.')
  }
}
