import { showSession, type CommandDefinition } from '@dsh-confer/core/host'
import { explain } from '@dsh-confer/core/outcome'
import type { Plugin } from '../plugin.ts'

const SWITCH = /^(?:private|私密)(?:\s+(on|开|off|关))?$/i

/** The host does not tell a command the user's language, and shows one line until it is opened. */
const TEXT = {
  private: [
    'This session is private. 此会话是私密的。',
    'Other sessions cannot list, search or ask it. To end that: /swarm private off',
    '其他会话无法列出、搜索或询问它。取消：/swarm private off',
  ].join('\n'),
  shared: [
    'This session is not private. 此会话不是私密的。',
    'Other sessions can list, search and ask it. To end that: /swarm private',
    '其他会话可以列出、搜索和询问它。设为私密：/swarm private',
  ].join('\n'),
  usage: 'Use · 用法: /swarm private, /swarm private off',
}

/** `/swarm private` never toggles, so typing it twice cannot expose a session. `/swarm` alone says how it stands. */
export function swarmCommand({ runtime, roster, privateSessions }: Plugin): CommandDefinition {
  return {
    name: 'swarm',
    description: 'Keep this session from other sessions',
    input: { hint: 'private [off]' },
    async handler({ agent, rawInput }) {
      showSession(runtime.name, agent)
      const input = rawInput.trim()
      const [matched, state = 'on'] = SWITCH.exec(input) ?? []
      if (input !== '' && !matched) return { kind: 'error', text: TEXT.usage }
      if (matched) {
        const saved = await privateSessions.set(agent.id, /on|开/i.test(state))
        if (!saved.ok) {
          const { en, zh } = explain(saved.failure)
          return { kind: 'error', text: `Not changed. 未更改。\n${en}\n${zh}` }
        }
      }
      return { kind: 'success', text: roster.isExcluded({ id: agent.id }) ? TEXT.private : TEXT.shared }
    },
  }
}
