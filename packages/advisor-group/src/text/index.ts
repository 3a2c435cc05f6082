import { CARD_TEXT } from './card.ts'
import { PAGE_TEXT } from './page.ts'

/** The browser fetches its words, which keeps them out of the script that every page load pays for. */
export const pageText = { en: { ...CARD_TEXT.en, ...PAGE_TEXT.en }, zh: { ...CARD_TEXT.zh, ...PAGE_TEXT.zh } }
