/** Text in both languages. An entry point of its own, because client code takes the types of a served dictionary. */

/** The names in a text's `{placeholders}`. */
export type Placeholder<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Placeholder<Rest> : never

/** The same keys, each of which may use only the placeholders that its English text has. */
type Translation<English, Other> = {
  [Key in keyof English | keyof Other]: Key extends keyof English & keyof Other
    ? [Placeholder<Other[Key]>] extends [Placeholder<English[Key]>]
      ? Other[Key]
      : never
    : never
}

export interface Dictionary<English = Record<string, string>> {
  en: English
  zh: Record<keyof English, string>
}

/** A dictionary as it is written, so that the compiler checks the Chinese against the English. */
export interface CheckedDictionary<English, Chinese> {
  en: English
  zh: Chinese & NoInfer<Translation<English, Chinese>>
}

export function defineDictionary<
  const English extends Record<string, string>,
  const Chinese extends Record<keyof English, string>,
>(dictionary: CheckedDictionary<English, Chinese>): Dictionary<English> {
  return dictionary
}
