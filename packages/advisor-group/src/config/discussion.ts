import z from '@deepseek-ai/schemastery'
import { choice, labelled, whole } from '@dsh-confer/core/settings'
import { EARLIER_KEYS } from '../compat/keys.ts'
import type { Style } from '../wire.ts'
import { toolScope, type ToolScope } from './tool-scope.ts'

export interface Discussion {
  style: Style
  maxRounds: number
  maxAdvisorsPerCall: number
  autoDeepen: boolean
  stopWhenAgreed: boolean
  blindRanking: boolean
  advisorTools: ToolScope
  maxAttachedChars: number
  driverModel?: { provider?: string; model?: string }
  advisorTimeoutMs: number
  driverTimeoutMs: number
}

const driverModel = z.object({
  provider: labelled(z.string(), ['Provider'], ['提供方']),
  model: labelled(z.string(), ['Model'], ['模型']),
})

export const DiscussionSchema: z = z.object({
  style: labelled(
    choice({ relay: ['Relay', '接力'], panel: ['Panel', '并行'] }).default('relay'),
    ['Style', 'In a relay each advisor reads those before it. A panel answers at once and starts blind.'],
    ['方式', '接力：每位顾问先读前面的回答。并行：同时作答，第一轮互不可见。'],
  ),
  maxRounds: labelled(whole(1, 5).default(2), ['Rounds', 'From 1 to 5.'], ['轮数', '1 到 5。']),
  maxAdvisorsPerCall: labelled(
    whole(1, 10).default(3),
    ['Advisors per consultation', 'Taken from the top of the list. The agent may name others, but no more.'],
    ['每次咨询的顾问数', '按列表顺序选取。智能体可以指定其他顾问，但不能超过此数。'],
  ),
  autoDeepen: labelled(
    z.boolean().default(true),
    ['Deepen between rounds', 'The driver asks a sharper question. When off, the question repeats.'],
    ['逐轮深入', '由主持模型提出更深入的问题。关闭后重复原问题。'],
  ),
  stopWhenAgreed: labelled(
    z.boolean().default(false),
    ['Stop when agreed', 'The driver may conclude instead of asking again.'],
    ['达成一致即结束', '主持模型可以直接总结，不再追问。'],
  ),
  blindRanking: labelled(
    z.boolean().default(false),
    ['Blind ranking', 'In place of round 2, a panel of three or more ranks each other’s answers without names.'],
    ['匿名互评', '并行方式且至少三位顾问时，用匿名互相排名代替第 2 轮。'],
  ),
  advisorTools: labelled(
    toolScope().default('readonly'),
    ['Advisors’ tools', 'What an advisor reads with a tool goes to its provider.'],
    ['顾问可用的工具', '顾问用工具读到的内容会发送给它的提供方。'],
  ),
  maxAttachedChars: labelled(
    whole(2000, 1_000_000).default(100_000),
    ['Room for files (characters)', 'For the files and changes of one consultation. What does not fit is named.'],
    ['文件容量（字符）', '单次咨询可附带的文件和改动总量。放不下的会列出名称。'],
  ),
  driverModel: labelled(
    driverModel.role('route'),
    ['Fallback driver', 'The session’s model drives. This one does when the host cannot say which that is.'],
    ['备用主持模型', '默认由会话的模型主持；无法得知会话的模型时用这个。'],
  ),
  advisorTimeoutMs: labelled(
    whole(1000, 600_000).default(600_000),
    ['Advisor timeout (ms)', 'For one answer, with its tool calls.'],
    ['顾问超时（毫秒）', '单次回答的时限，含工具调用。'],
  ),
  driverTimeoutMs: labelled(
    whole(1000, 1_200_000).default(600_000),
    ['Driver timeout (ms)', 'For one question or the synthesis.'],
    ['主持超时（毫秒）', '单次追问或总结的时限。'],
  ),
  ...EARLIER_KEYS.discussion,
})
