const FAILURES_TO_PAUSE = 3
const PAUSE_MS = 5 * 60_000

interface Streak {
  failures: number
  lastAt: number
  lastError: string
}

/** Keeps answers from waiting on a reviewer that keeps failing. After a pause, one more failure starts the next. */
export class Breaker {
  readonly #streaks = new Map<string, Streak>()

  /** Why this model is not to be asked now, if so. */
  pause(model: string): string | undefined {
    const streak = this.#streaks.get(model)
    if (!streak || streak.failures < FAILURES_TO_PAUSE || Date.now() - streak.lastAt >= PAUSE_MS) return undefined
    return `${model} failed ${streak.failures} times in a row, so it is left alone for ${PAUSE_MS / 60_000} minutes. The last failure: ${streak.lastError}`
  }

  failed(model: string, error: string): void {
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
