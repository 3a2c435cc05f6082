/** The words that make a question of a topic. They are rare in answers, so they would pass for its most telling. */
const QUESTION_WORDS = [
  /\b(?:who|any(?:one|body)|(?:which|what) sessions?)(?: (?:else|has|had|ever|last))*(?: (?:seen|saw|hit|met|knows?|touched|changed|edited|modified|ran|run|worked))?\b/gi,
  /(?:谁|有人|哪个会话)(?:\p{sc=Han}{1,2}[过了]|知道)?|这个(?:文件|错误|报错)?|\bthis (?:file|error)\b/giu,
  /为什么|什么|怎么样|怎么办|怎么|怎样|如何|为何|哪[些个里儿种]|多少|是否|是不是|有没有|[的了吗呢吧啊]/g,
]

/** These say what kind of answer is wanted, or only join other words. Now and then one is the topic, so they stay. */
const FILLERS = new Set(
  `between describe difference differences discuss discussed discussing discussion explain get happen happens kind kinds
  know many mean meaning more much need no not other please purpose said say some summarise summarize tell there think use
  used uses using want way
  请 请问 说说 谈谈 讲讲 一下 介绍 简要 简单 描述 解释 了解 知道 理解 到底 究竟 分别 常见 常用 主要 一般 通常 区别 不同 关系
  联系 作用 原理 特点 原因 意思 回事 相关 啥 几 几种 几个 可以 能否 应该 需要 还是 以及 或者 如果 进行 一个 它们 我们
  的 了 吗 呢 么 哪 是 有 和 与 及 或 在 要 用 做 把 被 对 为 从 到 中 里 时 个 这 那 它 他 她 你 我 都 也 就 才 还 又 会 能 让 给 得 地 着 过`.split(
    /\s+/,
  ),
)

const ONE_CHARACTER = /^\p{sc=Han}$/u

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' })

export function wordsOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
}

/** What a question is about. */
export function topicOf(question: string): string {
  return QUESTION_WORDS.reduce((text, words) => text.replace(words, ' '), question)
}

/** The words of a question that an answer is likely to repeat. */
export function gistOf(question: string): string {
  // The segmenter breaks up words that it does not know, such as 超时 and 作用域. A stray character gives that away.
  const isStray = (word = '') => ONE_CHARACTER.test(word) && !FILLERS.has(word)
  const kept = wordsOf(question).map((word, at, words) =>
    FILLERS.has(word.toLowerCase()) && !isStray(words[at - 1]) && !isStray(words[at + 1]) ? ' ' : word,
  )
  return topicOf(kept.join(''))
}
