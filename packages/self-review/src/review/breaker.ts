import type { Localized } from '@dsh-confer/core/wire'

const FAILURES_TO_PAUSE = 3
const PAUSE_MS = 5 * 60_000

interface Streak {
  failures: number
  lastAt: number
  lastError: Localized
}

/** Keeps answers from waiting on a reviewer that keeps failing. After a pause, one more failure starts the next. */
export class Breaker {
  readonly #streaks = new Map<string, Streak>()

  /** Why this model is not to be asked now, if so. */
  pause(model: string): Localized | undefined {
    const streak = this.#streaks.get(model)
    if (!streak || streak.failures < FAILURES_TO_PAUSE || Date.now() - streak.lastAt >= PAUSE_MS) return undefined
    const { failures, lastError } = streak
    const minutes = PAUSE_MS / 60_000
    return {
      en: `${model} failed ${failures} times in a row, so it is left alone for ${minutes} minutes. The last failure: ${lastError.en}`,
      zh: `${model} 已连续失败 ${failures} 次，暂停使用 ${minutes} 分钟。最近一次失败：${lastError.zh}`,
    }
  }

  failed(model: string, error: Localized): void {
    const failures = (this.#streaks.get(model)?.failures ?? 0) + 1
    this.#streaks.set(model, { failures, lastAt: Date.now(), lastError: error })
  }

  answered(model: string): void {
    this.#streaks.delete(model)
  }

  reset(): void {
    this.#streaks.clear()
  }
}
