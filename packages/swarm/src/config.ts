import z from '@deepseek-ai/schemastery'
import { jevFields, type JevConfig } from '@dsh-confer/core/calls'
import { choice, defineConfig, labelled, whole } from '@dsh-confer/core/settings'
import type { Via } from './wire.ts'

export interface SwarmConfig {
  enabled: boolean
  defaultVia: Via
  defaultMode: 'wait' | 'detach'
  defaultWaitMs: number
  deliverBack: boolean
  resultTtlHours: number
  rosterIncludeSubagents: boolean
  routingEnabled: boolean
  routingTopN: number
  routingEngine: 'local' | 'jev'
  routingAsk: 'off' | 'gated' | 'always'
  routingExclude: string[]
  jev: JevConfig
}

export const FORMER_HOME = { rowId: 'dsh-advisor-group', block: 'swarm' }
export const WAIT_MS = { min: 1000, max: 600_000 }

export const Config = defineConfig<SwarmConfig>({
  enabled: labelled(
    z.boolean().default(true),
    ['Let sessions ask each other', 'When off, the tools refuse and the search index is emptied.'],
    ['允许会话互相提问', '关闭后工具会拒绝调用，搜索索引也会清空。'],
  ),
  defaultVia: labelled(
    choice({ session: ['The session', '会话本身'], copy: ['A copy', '会话副本'] }).default('session'),
    [
      'Who answers by default',
      'The session wakes and can use tools. A copy answers from its history and leaves it alone.',
    ],
    ['默认由谁回答', '会话本身会被唤醒，可以使用工具；副本只根据历史回答，不打扰原会话。'],
  ),
  defaultMode: labelled(
    choice({ wait: ['Wait for it', '等待回答'], detach: ['Carry on', '继续工作'] }).default('wait'),
    ['Until the answer comes', 'The model can choose otherwise for each question.'],
    ['收到回答之前', '模型可以为每次提问另行选择。'],
  ),
  defaultWaitMs: labelled(
    whole(WAIT_MS.min, WAIT_MS.max).default(180_000),
    ['Longest wait (ms)', 'A question that is still queued by then is withdrawn.'],
    ['最长等待（毫秒）', '届时仍在排队的问题会被撤回。'],
  ),
  deliverBack: labelled(
    z.boolean().default(true),
    ['Post answers back', 'An answer that nobody waited for starts a turn in the session that asked.'],
    ['回传回答', '未被等待的回答到达后，会在提问的会话中开启新一轮。'],
  ),
  resultTtlHours: labelled(
    whole(1, 720).default(24),
    ['Results stay readable (hours)', 'How long after its end the agent can read an ask. Cards last longer.'],
    ['结果可读时长（小时）', '提问结束后智能体还能读取它多久。卡片保留得更久。'],
  ),
  rosterIncludeSubagents: labelled(
    z.boolean().default(false),
    ['List subagents', 'They can be listed, but never asked.'],
    ['列出子智能体', '它们可以被列出，但不能被提问。'],
  ),
  routingEnabled: labelled(
    z.boolean().default(true),
    ['Find sessions by what they know', 'Keeps a local index of what sessions said and did, to propose whom to ask.'],
    ['按内容查找会话', '在本地为会话的对话和操作建立索引，用于推荐提问对象。'],
  ),
  routingTopN: labelled(
    whole(1, 8).default(3),
    ['Candidates', 'How many sessions to propose. None is asked until it is named.'],
    ['候选数量', '推荐几个会话。只有被点名的会话才会收到问题。'],
  ),
  routingEngine: labelled(
    choice({ local: ['Local', '本地'], jev: ['Local, then Jev', '本地加 Jev'] }).default('local'),
    ['Ranking', 'Jev is sent the question, and the titles and excerpts of the candidates.'],
    ['排序方式', 'Jev 会收到问题以及候选会话的标题和摘录。'],
  ),
  routingAsk: labelled(
    choice({
      off: ['Never', '从不'],
      gated: ['When I mention one', '我提到其他会话时'],
      always: ['Check every message', '检查每条消息'],
    }).default('gated'),
    ['Point out a session that may know', 'Adds a hint for the model, which decides whether to ask.'],
    ['提示可能知情的会话', '给模型附加一条提示，是否提问由模型决定。'],
  ),
  routingExclude: labelled(
    z.array(z.string()).default([]),
    [
      'Private sessions',
      'Words in a title, or session ids, by line or comma. Such a session is never indexed, listed or asked. It stays private until you turn its own switch off.',
    ],
    [
      '私密会话',
      '标题关键词或会话 ID，用换行或逗号分隔。这些会话不会被索引、列出或提问，并会一直保持私密，直到你关闭它自己的开关。',
    ],
  ),
  jev: labelled(
    z.object(jevFields),
    ['Jev', 'Optional. With a key set here, or chosen under Ranking, Jev also judges the hints.'],
    ['Jev', '可选。在此设置密钥或在排序方式中选用后，提示也由 Jev 判断。'],
  ),
})
