export interface Localized {
  en: string
  zh: string
}
