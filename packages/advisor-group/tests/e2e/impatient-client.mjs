/** A DSH plugin that cuts the HTTP client's 300 s of patience to about one, for addresses under /slow. */
export async function apply(_ctx, { control }) {
  const slot = Symbol.for('undici.globalDispatcher.1')
  await fetch('data:,')
  const shared = globalThis[slot]
  const dispatch = shared.dispatch.bind(shared)
  shared.dispatch = (options, handler) =>
    dispatch(options.path.startsWith('/slow') ? { headersTimeout: 1, bodyTimeout: 1, ...options } : options, handler)
  fetch(control).catch(({ cause }) => console.error(`A plain fetch ended with ${cause.code}`))
}
