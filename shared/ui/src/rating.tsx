import type { Rating, Ratings } from '@dsh-confer/core/wire'
import { useState } from 'preact/hooks'
import { useApi } from './environment.ts'
import { useLive } from './hooks.ts'
import { defineText } from './text.ts'

const useText = defineText({ en: { useful: 'Useful', wrong: 'Wrong' }, zh: { useful: '有用', wrong: '有误' } })

/** Useful and Wrong for one item of a run, such as `finding-0`. A second press takes the rating back. */
export function RatingButtons({ runId, item, onRated }: { runId: string; item: string; onRated?(): void }) {
  const t = useText()
  const api = useApi()
  const { value, refresh } = useLive<Ratings>(`ratings?${new URLSearchParams({ runId })}`)
  const [error, setError] = useState<string>()

  async function press(rating: Rating) {
    const result = await api.post('ratings', { runId, item, rating: value?.[item] === rating ? null : rating })
    setError(result.ok ? undefined : result.error)
    refresh()
    onRated?.()
  }

  return (
    <span class="cf-rating">
      {(['useful', 'wrong'] as const).map((rating) => (
        <button type="button" class="cf-button" aria-pressed={value?.[item] === rating} onClick={() => press(rating)}>
          {t(rating)}
        </button>
      ))}
      {error && (
        <span class="cf-error" role="alert">
          {error}
        </span>
      )}
    </span>
  )
}
