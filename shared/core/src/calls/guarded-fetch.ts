/** A fetch for requests that carry a key: it follows no redirect, and reads no endless reply. */
export function guardedFetch(limitMib: number): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, { ...init, redirect: 'manual' })
    let bytes = 0
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        bytes += chunk.byteLength
        if (bytes > limitMib * 2 ** 20) throw new Error(`The reply is longer than ${limitMib} MiB.`)
        controller.enqueue(chunk)
      },
    })
    return new Response(response.body?.pipeThrough(limit), response)
  }
}
