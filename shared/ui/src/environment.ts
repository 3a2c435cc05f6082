import type { Localized } from '@dsh-confer/core/wire'
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import type { Api } from './api.ts'
import type { HostContext } from './host/context.ts'
import type { OpenSession } from './host/navigation.ts'
import type { Poller } from './poller.ts'

export type Language = keyof Localized

/** What all of one plugin's islands share. */
export interface Client {
  id: string
  api: Api
  pollers: Map<string, Poller<unknown>>
  openSession: OpenSession
  /** Only for the functions in `host/`. */
  host: HostContext
}

export const ClientContext = createContext<Client | undefined>(undefined)
export const LanguageContext = createContext<Language>('en')

export function useClient(): Client {
  const client = useContext(ClientContext)
  if (!client) throw new Error('This component must be mounted through defineClient.')
  return client
}

export const useApi = (): Api => useClient().api
export const useLanguage = (): Language => useContext(LanguageContext)
