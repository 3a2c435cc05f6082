import { useLanguage, usePageText } from '@dsh-confer/ui'
import type { CARD_TEXT } from '../../text/card.ts'
import type { Problem } from '../../wire.ts'

export const useText = usePageText<typeof CARD_TEXT>

export function useProblem(): (problem: Problem) => string {
  const isChinese = useLanguage() === 'zh'
  return ({ message, zh }) => (isChinese && zh) || message
}
