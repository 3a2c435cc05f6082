import type { Outcome } from '@dsh-confer/core/outcome'
import type { Store } from '@dsh-confer/core/store'
import { describeReason } from '../screening/reasons.ts'
import type { ShadowSample, ShadowView } from '../wire.ts'

const SAMPLES_KEPT = 500
const QUESTION_KEPT = 200

const startOf = (question: string) => question.slice(0, QUESTION_KEPT).toWellFormed()

/** Notes one decision of the classifier, for tuning its thresholds. Nothing reads it back to decide anything. */
export function recordSample(store: Store, sample: Omit<ShadowSample, 'at'>): void {
  const body = JSON.stringify({ ...sample, question: startOf(sample.question) })
  store.queue((database) => {
    const { lastInsertRowid } = database.prepare('INSERT INTO samples (at, body) VALUES (?, ?)').run(Date.now(), body)
    database.prepare('DELETE FROM samples WHERE id <= ?').run(Number(lastInsertRowid) - SAMPLES_KEPT)
  })
}

export function forgetSamples(store: Store, which: { question?: string; sessionId?: string } | 'all'): void {
  const remove = "DELETE FROM samples WHERE ? OR body ->> 'question' = ? OR body ->> 'sessionId' = ?"
  const { question = '', sessionId = '' } = which === 'all' ? {} : which
  store.queue((database) => database.prepare(remove).run(Number(which === 'all'), startOf(question), sessionId))
}

export function readSamples(store: Store): Outcome<ShadowView> {
  return store.read((database) => {
    const rows = database.prepare('SELECT at, body FROM samples ORDER BY id DESC').all()
    const samples = rows.map(({ at, body }) => ({ at, ...JSON.parse(String(body)) }) as ShadowSample)
    const confidences = samples.flatMap(({ confidence }) => confidence ?? [])
    const sum = confidences.reduce((total, confidence) => total + confidence, 0)
    return {
      total: samples.length,
      escalated: samples.filter(({ escalated }) => escalated).length,
      launched: samples.filter(({ launched }) => launched).length,
      avgConfidence: confidences.length > 0 ? sum / confidences.length : undefined,
      samples: samples.map((sample) => ({ ...sample, why: describeReason(sample) })),
    }
  })
}
