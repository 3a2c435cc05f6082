import type { Field, SettingsView, TokenCaps, UsageView } from '@dsh-confer/core/wire'
import { useEffect } from 'preact/hooks'
import type { Api, ApiResult } from '../api.ts'
import { useApi } from '../environment.ts'
import { SettingsProvider, useSettings } from './context.tsx'
import { Fields } from './form.tsx'
import type { SettingsSource } from './store.ts'

const CAP = { kind: 'number', min: 0, step: 1 } as const
const FIELDS: Field[] = [
  {
    ...CAP,
    key: 'perTurn',
    label: { en: 'Token cap per Turn', zh: '每轮 token 上限' },
    help: { en: 'For all Confer plugins together. Empty means no cap.', zh: '所有 Confer 插件共用。留空表示不限。' },
  },
  {
    ...CAP,
    key: 'perDay',
    label: { en: 'Token cap per day', zh: '每日 token 上限' },
    help: {
      en: 'At either cap, automatic work steps aside and tools refuse.',
      zh: '达到任一上限后，自动任务会跳过，工具会拒绝执行。',
    },
  },
]

/** The shared caps live in the ledger, not in settings, but are edited like any other field. */
export function Caps({ caps }: { caps: TokenCaps }) {
  return (
    <SettingsProvider form="caps" source={ledgerCaps(useApi())} first={viewOf(caps)}>
      <CapFields caps={caps} />
    </SettingsProvider>
  )
}

function CapFields({ caps }: { caps: TokenCaps }) {
  const { reload } = useSettings()
  // Another plugin's page, or another process, may change them while this one is open.
  useEffect(() => void reload(), [caps.perTurn, caps.perDay])
  return <Fields fields={FIELDS} />
}

function viewOf(caps: TokenCaps): SettingsView {
  return { config: { ...caps }, fields: FIELDS, revision: 0, writable: true, overridden: [], secrets: [], warnings: [] }
}

function ledgerCaps(api: Api): SettingsSource {
  const toView = (result: ApiResult<UsageView>): ApiResult<SettingsView> =>
    result.ok ? { ok: true, value: viewOf(result.value.caps) } : result

  return {
    read: async () => toView(await api.get('usage')),
    async write({ path, value = null }) {
      // The route takes both caps, and another tab may have changed the other one.
      const current = await api.get<UsageView>('usage')
      if (!current.ok) return current
      return toView(await api.post('usage', { ...current.value.caps, [path.join()]: value }))
    },
  }
}
