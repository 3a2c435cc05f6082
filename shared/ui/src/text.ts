import type { CheckedDictionary, Placeholder } from '@dsh-confer/core/wire'
import { useLanguage } from './environment.ts'

type Values<Text> = [Placeholder<Text>] extends [never] ? [] : [values: Record<Placeholder<Text>, string | number>]

export type Translate<English> = <Key extends keyof English>(key: Key, ...values: Values<English[Key]>) => string

export function translator<English>(texts: Record<keyof English, string>): Translate<English> {
  return (key, ...rest) => {
    const [values = {}]: Record<string, string | number>[] = rest
    return texts[key].replace(/\{(\w+)\}/g, (placeholder, name: string) => String(values[name] ?? placeholder))
  }
}

/** Makes a hook that gives `t(key, values)` in the host's language. Keys and `{placeholders}` are type-checked. */
export function defineText<
  const English extends Record<string, string>,
  const Chinese extends Record<keyof English, string>,
>(dictionary: CheckedDictionary<English, Chinese>): () => Translate<English> {
  const translators = { en: translator<English>(dictionary.en), zh: translator<English>(dictionary.zh) }
  return () => translators[useLanguage()]
}
