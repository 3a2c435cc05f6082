import z from '@deepseek-ai/schemastery'
import { jevFields, type JevConfig } from '@dsh-confer/core/calls'
import { labelled } from '@dsh-confer/core/settings'

export interface JevTrigger extends JevConfig {
  enabled: boolean
  confidenceThreshold: number
  highRiskThreshold?: number
  useEnglishState: boolean
}

export interface Trigger {
  requireClassifier: boolean
  allowWebFallback: boolean
  confidenceThreshold: number
  jev: JevTrigger
}

const fraction = () => z.number().min(0).max(1)

const jev = z.object({
  enabled: labelled(z.boolean().default(false), ['Use Jev'], ['使用 Jev']),
  ...jevFields,
  confidenceThreshold: labelled(
    fraction().default(0.6),
    ['Need threshold', 'Consult when Jev rates the need for an advisor this high.'],
    ['需求阈值', 'Jev 判断需要顾问的概率达到此值时发起咨询。'],
  ),
  highRiskThreshold: labelled(
    fraction(),
    ['Risk threshold', 'Consult when Jev rates the risk this high. Unset follows the need threshold.'],
    ['风险阈值', 'Jev 判断高风险的概率达到此值时发起咨询。留空则跟随需求阈值。'],
  ),
  useEnglishState: labelled(
    z.boolean().default(false),
    ['Judge the English gist', 'Jev reads questionEn when the agent gives it.'],
    ['按英文摘要判断', '智能体提供 questionEn 时，Jev 改读该摘要。'],
  ),
})

export const TriggerSchema: z = z.object({
  requireClassifier: labelled(
    z.boolean().default(true),
    ['Screen questions', 'Routine questions are turned away. @advisors and /advisors always pass.'],
    ['筛选问题', '常规问题不发起咨询。@顾问群 和 /advisors 总是通过。'],
  ),
  allowWebFallback: labelled(
    z.boolean().default(true),
    ['Recommend web search', 'For questions about current facts.'],
    ['建议联网搜索', '用于询问时效性事实的问题。'],
  ),
  confidenceThreshold: labelled(
    fraction().default(0.6),
    ['Confidence threshold', 'Consult when the agent’s own confidence is below this.'],
    ['置信度阈值', '智能体的置信度低于此值时发起咨询。'],
  ),
  jev: labelled(
    jev,
    ['Jev', 'An outside model screens questions, and is sent their text. Local rules decide if it fails.'],
    ['Jev', '由外部模型筛选问题，问题文本会发送给它。失败时改用本地规则。'],
  ),
})
