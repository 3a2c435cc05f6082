import type { HostLine } from './find-dsh.ts'

/** One row of a config patch, as in `cordis.patch.yml`. */
export type PatchRow = Record<string, unknown>

/** Web presets mount their own `web_search`. Without the providers' rows it has nothing to call. */
export function noWebSearch(line: HostLine): PatchRow[] {
  const rows = ['tool-web', 'web-search-deepseek', ...(line === '0.2' ? ['web-deepseek-api', 'web-fetch-http'] : [])]
  return rows.map((id) => ({ id, disabled: true }))
}

const SYSTEM_VARIABLE = /^(PATH|PATHEXT|SHELL|COMSPEC|SYSTEMROOT|WINDIR|TMPDIR|TEMP|TMP|LANG|LC_\w+|TZ|USER)$/i

/** What a process needs to run, and so no provider's key, proxy or DSH setting. */
export function systemEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => SYSTEM_VARIABLE.test(name)))
}
