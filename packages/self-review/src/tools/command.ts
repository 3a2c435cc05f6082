import type { CommandDefinition } from '@dsh-confer/core/host'
import type { Plugin } from '../plugin.ts'

export function switchCommand({ switches, settings, checker }: Plugin): CommandDefinition {
  return {
    name: 'self-review',
    description: 'Turn the check of final answers on or off for this session',
    input: { hint: 'on | off' },
    async handler({ agent: { session }, rawInput }) {
      const word = rawInput.trim().toLowerCase()
      const status = () => `Self-review is ${switches.isOn(session, settings.get()) ? 'on' : 'off'} for this session.`
      if (word === '') return { kind: 'success', text: status() }
      if (word !== 'on' && word !== 'off') return { kind: 'error', text: 'Use /self-review on or /self-review off.' }

      const saved = await switches.set(session, word === 'on')
      if (word === 'on') checker.resume()
      const caveat = saved.ok ? '' : ` This will not outlast a restart. ${saved.failure.message}`
      return { kind: 'success', text: status() + caveat }
    },
  }
}
