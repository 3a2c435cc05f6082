import * as v from 'valibot'

export type JevQuestion =
  /** Yes or no. */
  | { type: 'noul'; instructions: string; criteria?: { true?: string; false?: string } }
  /** `criteria` describes each label. Labels and question ids are sent as they are, so they hold no user text. */
  | { type: 'choice'; instructions: string; criteria: Record<string, string> }

export type JevQuestions = Record<string, JevQuestion>

type Answer<Question> = Question extends { type: 'choice'; criteria: infer Labels }
  ? { choice: keyof Labels & string; confidence: number }
  : /** The chance of yes. */ { noul: number }

/** An answer that is missing or does not fit its question is left out, so that the others can still be used. */
export type JevAnswers<Questions> = { [Id in keyof Questions]?: Answer<Questions[Id]> }

const Chance = v.pipe(v.number(), v.minValue(0), v.maxValue(1))
const Count = v.fallback(v.pipe(v.number(), v.safeInteger(), v.minValue(0)), 0)
const Answers = v.object({ answers: v.record(v.string(), v.unknown()) })
const Usage = v.object({ usage: v.object({ input_tokens: Count, output_tokens: Count }) })

export function readAnswers<Questions extends JevQuestions>(
  reply: unknown,
  questions: Questions,
): JevAnswers<Questions> {
  if (!v.is(Answers, reply)) return {}
  const usable = Object.entries(questions).flatMap(([id, question]) => {
    const answer = v.safeParse(schemaFor(question), reply.answers[id])
    return answer.success ? [[id, answer.output]] : []
  })
  return Object.fromEntries(usable)
}

function schemaFor(question: JevQuestion) {
  if (question.type === 'noul') return v.object({ noul: Chance })
  return v.object({ choice: v.picklist(Object.keys(question.criteria)), confidence: Chance })
}

export function readUsage(reply: unknown) {
  const parsed = v.safeParse(Usage, reply)
  const usage = parsed.success ? parsed.output.usage : undefined
  return { inputTokens: usage?.input_tokens ?? 0, cachedTokens: 0, outputTokens: usage?.output_tokens ?? 0 }
}
