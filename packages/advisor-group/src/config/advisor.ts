import z from '@deepseek-ai/schemastery'
import { labelled, whole } from '@dsh-confer/core/settings'
import { providerFields, type ProviderEntry } from '@dsh-confer/providers'
import { toolScope, type ToolScope } from './tool-scope.ts'

export interface Advisor extends ProviderEntry {
  name: string
  systemPrompt?: string
  avatar?: string
  tools?: ToolScope
  timeoutMs?: number
}

export const AdvisorSchema: z = z.object({
  name: labelled(z.string().required(), ['Name'], ['名称']),
  systemPrompt: labelled(
    z.string().role('textarea'),
    ['System prompt', 'This advisor’s whole system prompt: its field and its point of view.'],
    ['系统提示词', '该顾问的完整系统提示词：专长与视角。'],
  ),
  avatar: labelled(z.string(), ['Avatar', 'An emoji or a few letters.'], ['头像', '一个表情或几个字符。']),
  tools: labelled(toolScope(), ['Tools', 'Unset follows the discussion’s setting.'], ['工具', '留空则跟随讨论设置。']),
  ...providerFields,
  timeoutMs: labelled(
    whole(1000, 600_000),
    ['Timeout (ms)', 'Unset follows the discussion’s setting.'],
    ['超时（毫秒）', '留空则跟随讨论设置。'],
  ),
  id: labelled(
    z.string().required(),
    ['Id', 'How the agent names this advisor in advisorIds.'],
    ['标识', '智能体在 advisorIds 中用它指定该顾问。'],
  ),
})
