import z from '@deepseek-ai/schemastery'
import { choice, defineConfig, labelled } from '@dsh-confer/core/settings'
import type { OwnCommand } from '@dsh-confer/core/turn'
import type { Localized } from '@dsh-confer/core/wire'

export interface Config {
  enabled: boolean
  mode: 'hold' | 'live' | 'observe'
  claims: 'off' | 'mark' | 'send-back'
  checkCommands: OwnCommand[]
  reviewModel: string
  minChars: number
  maxChars: number
  digestChars: number
  timeoutMs: number
  subagents: boolean
  keepDraftsDays: number
  debug: boolean
  debugFile: string
}

const EMPTY_OR_PROVIDER_SLASH_MODEL = /^$|^[^/\s]+\/\S.*$/

const CheckCommand = z.object({
  command: labelled(
    z.string().default(''),
    ['Command', 'Its first words, such as ./ci/run fast.'],
    ['命令', '命令开头的几个词，例如 ./ci/run fast。'],
  ),
  kind: labelled(
    choice({
      tests: ['Tests', '测试'],
      build: ['Build', '构建'],
      lint: ['Lint', '代码检查'],
      types: ['Types', '类型检查'],
    }).default('tests'),
    ['What it checks'],
    ['检查类别'],
  ),
})

export const Config = defineConfig<Config>({
  enabled: labelled(
    z.boolean().default(true),
    ['Check final answers', 'Type /self-review on or /self-review off to override this in one session.'],
    ['检查最终回答', '输入 /self-review on 或 /self-review off 可在单个会话中覆盖此设置。'],
  ),
  mode: labelled(
    choice({
      hold: ['Hold and correct', '暂扣并修正'],
      live: ['Stream, then correct', '先显示，后更正'],
      observe: ['Observe only', '仅观察'],
    }).default('hold'),
    [
      'Mode',
      'Holding shows an answer once it is checked. Streaming shows it at once, then puts any correction under it and tells the agent. Observing only shows what would have changed.',
    ],
    [
      '模式',
      '暂扣：检查完毕后才显示回答。先显示：回答立即显示，更正随后出现在其下方，并告知智能体。仅观察：只展示本会做出的修改。',
    ],
  ),
  claims: labelled(
    choice({ off: ['Off', '关闭'], mark: ['Mark', '标出'], 'send-back': ['Send back', '自动退回'] }).default('mark'),
    [
      'Claims that checks pass',
      'Shows what each Turn ran and changed, and marks a claim that this does not bear out. Send back also tells the agent, once for each message of yours. It calls no model.',
    ],
    [
      '“检查已通过”的说法',
      '显示每一轮运行和改动了什么，并标出与之不符的说法。自动退回还会告知智能体，你的每条消息最多一次。不调用模型。',
    ],
  ),
  checkCommands: labelled(
    z.array(CheckCommand).default([]),
    ["This project's own checks", 'The usual tools, and scripts with names such as test or lint, are known already.'],
    ['项目自己的检查命令', '常用工具以及名为 test、lint 等的脚本已能自动识别。'],
  ),
  reviewModel: labelled(
    z.string().pattern(EMPTY_OR_PROVIDER_SLASH_MODEL).role('model').default(''),
    ['Reviewer', 'As provider/model. When it is not set, the model that wrote the answer checks it.'],
    ['复核模型', '格式为 provider/model。未设置时由写出回答的模型自行检查。'],
  ),
  minChars: labelled(
    z.natural().max(1_000_000).default(120),
    ['Shortest answer to check', 'In characters. A Chinese character counts as three.'],
    ['最短检查长度', '单位为字符，一个汉字按三个字符计。'],
  ),
  maxChars: labelled(
    z.natural().max(1_000_000).default(30_000),
    ['Longest answer to check', 'In characters. An answer that grows past this is shown at once, unchecked.'],
    ['最长检查长度', '单位为字符。回答超过此长度后立即显示，不再检查。'],
  ),
  digestChars: labelled(
    z.natural().max(1_000_000).default(4000),
    ['Tool evidence', "How many characters of this Turn's tool calls and results the reviewer gets. 0 sends none."],
    ['工具证据', '提供给复核模型的本轮工具调用及结果的字符数。0 表示不提供。'],
  ),
  timeoutMs: labelled(
    z.natural().min(1).max(3_600_000).default(60_000),
    ['Time limit', 'In milliseconds. After this the draft is shown unchecked.'],
    ['时间上限', '单位为毫秒。超时后直接显示未经检查的草稿。'],
  ),
  subagents: labelled(
    z.boolean().default(false),
    ['Check subagents too', "Confer's own child agents are never checked."],
    ['同时检查子智能体', 'Confer 自己的子智能体始终不检查。'],
  ),
  keepDraftsDays: labelled(
    z.natural().max(3650).default(30),
    ['Days to keep drafts', 'For the originals of corrected answers and text held at Stop. 0 writes none to disk.'],
    ['草稿保留天数', '适用于被修正回答的原文和停止时暂扣的文本。0 表示不写入磁盘。'],
  ),
  debug: labelled(
    z.boolean().default(false),
    ['Debug log', 'Appends one JSON line per review, with its verdict and reasons.'],
    ['调试日志', '每次复核追加一行 JSON，包含结论和理由。'],
  ),
  debugFile: labelled(
    z.string().default(''),
    ['Debug log file', "When it is not set, dsh-self-review.log in the system's temporary folder."],
    ['调试日志文件', '未设置时为系统临时目录下的 dsh-self-review.log。'],
  ),
})

export function conflictIn({ minChars, maxChars }: Config): Localized | undefined {
  if (minChars <= maxChars) return undefined
  const en = `The shortest answer to check (${minChars}) is above the longest (${maxChars}), so no answer is checked.`
  return { en, zh: `最短检查长度（${minChars}）大于最长检查长度（${maxChars}），因此不会检查任何回答。` }
}
