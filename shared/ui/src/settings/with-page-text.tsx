import type { PageText } from '@dsh-confer/core/wire'
import type { ComponentType } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { Api, ApiResult } from '../api.ts'
import { useApi } from '../environment.ts'
import { PageTextContext } from './page-text.ts'

const requests = new WeakMap<Api, Promise<ApiResult<PageText>>>()

/** Lets a view in the chat use `usePageText`. All such views share one request, and throw if it fails. */
export function withPageText<Props extends object>(View: ComponentType<Props>) {
  return (props: Props) => {
    const api = useApi()
    const [text, setText] = useState<ApiResult<PageText>>()
    useLayoutEffect(() => {
      const request = requests.get(api) ?? api.get<PageText>('page-text')
      requests.set(api, request)
      void request.then((result) => {
        if (!result.ok) requests.delete(api)
        setText(result)
      })
    }, [])

    if (!text) return null
    if (!text.ok) throw new Error(text.error)
    return (
      <PageTextContext.Provider value={text.value}>
        <View {...props} />
      </PageTextContext.Provider>
    )
  }
}
