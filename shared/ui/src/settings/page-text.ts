import type { Dictionary, FormText, PageText } from '@dsh-confer/core/wire'
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { useLanguage } from '../environment.ts'
import { translator, type Translate } from '../text.ts'

/** A settings page gets its words from the server, like its fields' labels, so no chat pays to load them. */
export const PageTextContext = createContext<PageText | undefined>(undefined)

function useServed<Served extends Dictionary>(part: keyof PageText): Translate<Served['en']> {
  const dictionary = useContext(PageTextContext)?.[part]
  const language = useLanguage()
  if (!dictionary) throw new Error('Served text works only inside a settings page or withPageText.')
  return translator(dictionary[language] as Served['en'])
}

export const useText = () => useServed<FormText>('form')

/** `t(key, values)` for the dictionary that the plugin gave to `startPlugin` as `pageText`. */
export const usePageText = <Own extends Dictionary>() => useServed<Own>('own')
