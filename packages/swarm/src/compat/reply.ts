export interface Reply {
  conclusion: string
  basis: string
  uncertainty: string
}

function labelled(answer: string, label: string): string {
  const line = new RegExp(String.raw`^[ \t*#>-]{0,8}(?:${label})[ *]{0,4}[:：][ *]{0,4}(.+)$`, 'im')
  return line.exec(answer)?.[1]?.trim() ?? ''
}

/** The labelled lines of an answer that has them. They come beside the whole answer, never in its place. */
export function replyOf(answer: string): Reply | undefined {
  const conclusion = labelled(answer, '结论|conclusion')
  if (!conclusion) return undefined
  return {
    conclusion,
    basis: labelled(answer, '依据|basis'),
    uncertainty: labelled(answer, '不确定[性点]?|uncertainty'),
  }
}
