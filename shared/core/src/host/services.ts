import type { Context } from '@deepseek-ai/cordis'

/** A service that the host may lack, in the shape that the caller relies on. Reading it directly would throw. */
export function optionalService<T>(ctx: Context, name: string): T | undefined {
  return ctx.get(name) as T | undefined
}

export const hasWebServer = (ctx: Context) => optionalService(ctx, 'webServer') !== undefined
