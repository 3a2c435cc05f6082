import type { Price, Prices, Scorecard } from '@dsh-confer/core/wire'
import { useRef, useState } from 'preact/hooks'
import { useApi } from '../environment.ts'
import { Disclosure, Notice } from '../primitives.tsx'
import { TextInput } from '../settings/text-input.tsx'
import { parseNumber } from '../settings/values.ts'
import { useText } from './text.ts'

const KINDS = ['input', 'cached', 'output'] as const

export function PricesForm({ byModel, prices: saved, onSaved }: Scorecard & { onSaved(): void }) {
  const t = useText()
  const api = useApi()
  const [error, setError] = useState<string>()
  const [prices, setPrices] = useState(saved)
  // Several fields can be committed before the next drawing, as when the page closes.
  const latest = useRef(prices)
  if (byModel.length === 0) return null

  async function save(change: Partial<Prices>) {
    setPrices((latest.current = { ...latest.current, ...change }))
    const result = await api.post('history/prices', latest.current)
    setError(result.ok ? undefined : result.error)
    onSaved()
  }

  function setPrice(model: string, kind: keyof Price, text: string) {
    const price = parseNumber(text)
    if (price !== undefined && !(typeof price === 'number' && price >= 0)) return setError(t('badPrice', { text }))
    const { models } = latest.current
    void save({ models: { ...models, [model]: { ...models[model], [kind]: price } } })
  }

  return (
    <Disclosure summary={t('prices')}>
      <div class="cf-stack">
        <div class="cf-hint">{t('pricesHelp')}</div>
        <label class="cf-inline">
          {t('currency')}
          <TextInput value={prices.currency} onCommit={(currency) => save({ currency })} />
        </label>
        {byModel.map(({ name }) => (
          <div key={name} role="group" aria-label={name}>
            {name}
            <div class="cf-inline">
              {KINDS.map((kind) => (
                <label class="cf-price cf-hint">
                  {t(kind)}
                  <TextInput
                    kind="number"
                    value={String(prices.models[name]?.[kind] ?? '')}
                    onCommit={(text) => setPrice(name, kind, text)}
                  />
                </label>
              ))}
            </div>
          </div>
        ))}
        {error && <Notice tone="error">{error}</Notice>}
      </div>
    </Disclosure>
  )
}
