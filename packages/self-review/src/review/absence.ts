const SOURCE = String.raw`(?:(?:the|any|this) )?(?:\w+ )?(?:evidence|output|result|request|context|conversation)s?\b(?! (?:format|language|order))`
const SHOWN = 'supported|backed|mentioned|shown|provided|present|found|stated|included|visible'
const SHOW = 'show|mention|support|contain|include|confirm|provide|state|indicate'

const ABSENCE = [
  /\b(?:no|without|lacks?|insufficient) (?:\w+ )?(?:evidence|proof|mention|indication)\b/i,
  /(?:\bnot|cannot|n['’]t|\bunable to|\bno way to) (?:be )?(?:verif|confirm|substantiat|see\b)/i,
  /\bun(?:verifi|substantiated|confirmed|supported (?:claim|by))/i,
  /\bno (?:image|screenshot|tool output|earlier|previous|prior)\b[^.;]{0,30}\b(?:provided|shown|given|attached)/i,
  new RegExp(String.raw`(?:\bnot|n['’]t|\bnowhere) (?:(?:${SHOWN}) )?(?:by|in) ${SOURCE}`, 'i'),
  new RegExp(String.raw`\bnothing in ${SOURCE}`, 'i'),
  new RegExp(String.raw`\b(?:evidence|output|request|context) (?:does not|doesn['’]t|never) (?:${SHOW})`, 'i'),
  /(?:没有|缺少|缺乏|并无|无)(?:任何|相关|足够的?)?(?:证据|依据)/,
  /(?:无法|不能|未经|未能)(?:验证|核实|证实|确认)|看不到/,
  /(?:证据|输出|结果|请求|上下文)[中里]?并?(?:未|没有)(?:提及|提到|显示|出现|包含|提供)/,
]

/** A calculation, or the figure or the words that a source does have. "Only" is about what the reviewer was shown. */
const PROOF = [
  /[\d)%] ?[-+−×x*/÷^] ?[($¥€£]?\d[^=≈]{0,80}[=≈] ?[-$¥€£]?\d/,
  /(?<!\bonly |\bnever |\bnothing |\bno \w{1,20} (?:\w{1,20} )?)\b(?:shows|says|reports|reads|gives|printed|returned)\b(?![^.;]{0,40}\b(?:only|no|nothing)\b)[^.;]{0,40}[\d"“`]/i,
  /(?<![未没不只仅][^，。；]{0,3})(?:显示|写的是|返回|实际[为是])(?![^。；]{0,20}[只仅])[^，。；]{0,20}[\d"“「`]/,
]

/**
 * Whether a reason says only that something could not be seen, in English or Chinese. The reviewer sees only a part of
 * what the writer saw, so that never shows an error. The prompt says so too, but models do it anyway.
 */
export function arguesFromAbsence(reason: string): boolean {
  const has = (pattern: RegExp) => pattern.test(reason)
  return ABSENCE.some(has) && !PROOF.some(has)
}
