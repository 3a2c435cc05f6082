import { usePageText } from '@dsh-confer/ui'
import type { PAGE_TEXT } from '../../text/page.ts'

export const useText = usePageText<typeof PAGE_TEXT>
