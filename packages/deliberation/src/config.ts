import z from '@deepseek-ai/schemastery'
import { choice, ConfigError, defineConfig, labelled, whole } from '@dsh-confer/core/settings'

export const MOST_STEPS = 32

export type Overflow = 'skip' | 'condense'

export interface RouteConfig {
  name: string
  description?: string
  provider?: string
  model?: string
  maxTokens?: number
}

export interface CapabilityProfile {
  name: string
  description?: string
  allow?: string[]
  deny?: string[]
}

export interface DeliberationConfig {
  maxBranches: number
  maxRecentSteps: number
  branchTimeoutMs: number
  maxDiffChars: number
  overflow: Overflow
  routes: RouteConfig[]
  capabilityProfiles: CapabilityProfile[]
  autoReview: {
    enabled: boolean
    scope: 'tool-bearing-turns' | 'all-primary-turns'
    publish: 'updates-only' | 'all' | 'observe-only'
    route: string
    capability: string
    timeoutMs: number
    provider: string
  }
  toolName: string
  maxDepth: number
  freshProvider: string
  forkProvider: string
  midForkProvider: string
  debug: boolean
}

const DAY_MS = 86_400_000
const filled = () => z.string().pattern(/\S/)
/** No list is not the same as an empty one. */
const toolNames = () => z.array(z.string()).default(undefined as never)

export const overflowField = () =>
  labelled(
    choice({ skip: ['Skip the review', '跳过审查'], condense: ['Shorten the largest results', '缩短最长的结果'] }),
    ['When the steps are too long', 'Either way, the card says what happened.'],
    ['步骤过长时', '无论哪种方式，卡片都会说明情况。'],
  )

const naming = {
  name: labelled(filled().required(), ['Name', 'What the agent calls it.'], ['名称', '智能体用它来指定此项。']),
  description: labelled(
    z.string(),
    ['Description', 'Tells the agent when to pick it.'],
    ['说明', '告诉智能体何时选用。'],
  ),
}

const Route = z.object({
  ...naming,
  provider: labelled(z.string(), ['Provider', "Unset: the session's."], ['提供方', '留空则沿用会话的提供方。']),
  model: labelled(z.string(), ['Model', "Unset: the session's."], ['模型', '留空则沿用会话的模型。']),
  maxTokens: labelled(
    z.number().step(1).min(1),
    ['Output token limit', "For each of a branch's replies. Unset: the model's own."],
    ['输出 token 上限', '针对分支的每次回复。留空则使用模型默认值。'],
  ),
})

const Profile = z.object({
  ...naming,
  allow: labelled(
    toolNames(),
    ['Allowed tools', 'Unset: every read-only tool. Empty: none. A tool that can write is always refused.'],
    ['允许的工具', '未设置：全部只读工具；空列表：不使用工具。可写入的工具始终被拒绝。'],
  ),
  deny: labelled(toolNames(), ['Denied tools', 'Refused even if allowed.'], ['禁止的工具', '即使已允许也会被拒绝。']),
})

const AutoReview = z.object({
  enabled: labelled(
    z.boolean().default(false),
    ['Review each turn', 'Costs one child run per turn, or a few for a large change, and the turn waits.'],
    ['审查每一轮', '每轮多运行一个子智能体（改动较大时为多个），本轮会等待其完成。'],
  ),
  scope: labelled(
    choice({
      'tool-bearing-turns': ['Turns that used tools', '使用了工具的轮次'],
      'all-primary-turns': ['All turns', '所有轮次'],
    }).default('tool-bearing-turns'),
    ['Which turns', 'Only turns that you started are reviewed.'],
    ['审查范围', '只审查由你发起的轮次。'],
  ),
  publish: labelled(
    choice({
      'updates-only': ['Only findings', '仅在有发现时'],
      all: ['Every result', '每次结果'],
      'observe-only': ['Nothing (observe only)', '不告知（仅观察）'],
    }).default('updates-only'),
    ['Tell the agent', 'The agent takes one more step to weigh what it is told.'],
    ['告知智能体', '智能体会多走一步来权衡收到的结果。'],
  ),
  route: labelled(
    filled().default('same'),
    ['Route', 'One of the routes. /deliberate uses it too.'],
    ['路由', '从路由中选择，/deliberate 也使用它。'],
  ),
  capability: labelled(
    filled().default('read-only'),
    ['Capability', 'One of the capability profiles. /deliberate uses it too.'],
    ['能力', '从能力配置中选择，/deliberate 也使用它。'],
  ),
  timeoutMs: labelled(
    whole(1, DAY_MS).default(300_000),
    ['Timeout (ms)', 'After this the turn ends unreviewed.'],
    ['超时（毫秒）', '超时后本轮不经审查直接结束。'],
  ),
  provider: labelled(
    filled().default('mid-fork-current-turn'),
    ['Projection', 'Names the projection row that picks and masks the steps.'],
    ['投影', '负责选取并遮蔽步骤的投影名称。'],
  ),
})

export const Config = defineConfig<DeliberationConfig>(
  {
    maxBranches: labelled(
      whole(1, 16).default(3),
      ['Branches per call', 'They run at the same time, each as a child agent.'],
      ['每次调用的分支数', '各分支作为子智能体同时运行。'],
    ),
    maxRecentSteps: labelled(
      whole(1, MOST_STEPS).default(8),
      ['Steps per masked review', 'The most that the agent may ask a reviewer to read.'],
      ['遮蔽审查的步数', '智能体最多可让审查者阅读的步数。'],
    ),
    branchTimeoutMs: labelled(
      whole(1, DAY_MS).default(600_000),
      ['Branch timeout (ms)', 'For each branch, and for /deliberate.'],
      ['分支超时（毫秒）', '适用于每个分支和 /deliberate。'],
    ),
    maxDiffChars: labelled(
      whole(1000, 10_000_000).default(120_000),
      [
        'Diff size per branch',
        'In characters. A larger change is split among the branches, and what does not fit is listed.',
      ],
      ['每个分支的差异大小', '以字符计。更大的改动会分给多个分支，放不下的部分会被列出。'],
    ),
    overflow: overflowField().default('skip'),
    autoReview: labelled(
      AutoReview,
      ['Automatic review', 'Before a turn ends, a child reviews the files that it changed, or else its steps.'],
      ['自动审查', '一轮结束前，由子智能体审查本轮改动的文件；没有改动时则审查各步骤。'],
    ),
    routes: labelled(
      z.array(Route).default([{ name: 'same', description: 'your own model' }] as never),
      ['Routes', 'The models that a branch may use. The first is the default.'],
      ['路由', '分支可使用的模型，第一项为默认值。'],
    ),
    capabilityProfiles: labelled(
      z.array(Profile).default([
        { name: 'reason-only', description: 'no tools', allow: [] },
        { name: 'read-only', description: 'reads and searches files', allow: ['read', 'grep', 'glob'] },
      ] as never),
      ['Capability profiles', 'The tools that a branch may use. The first is the default.'],
      ['能力配置', '分支可使用的工具，第一项为默认值。'],
    ),
    toolName: labelled(
      z
        .string()
        .pattern(/^[\w-]{1,64}$/)
        .default('deliberate')
        .hidden(),
      ['Tool name', 'Read once, when the plugin loads. Set it in a patch file.'],
      ['工具名称', '仅在插件加载时读取，请在补丁文件中设置。'],
    ),
    maxDepth: labelled(
      whole(0, 16).default(1),
      ['Delegation depth', 'At 1 only a top-level session can start branches; at 2 its subagents can too.'],
      ['委派深度', '为 1 时只有顶层会话能发起分支；为 2 时其子智能体也可以。'],
    ),
    freshProvider: labelled(
      filled().default('spawn'),
      ['Fresh provider', "The host's subagent provider that starts with no history."],
      ['全新会话提供方', '宿主中不带历史启动子智能体的提供方。'],
    ),
    forkProvider: labelled(
      filled().default('fork'),
      ['Fork provider', "The host's subagent provider that starts with the ended turns."],
      ['分叉会话提供方', '宿主中带着已结束轮次启动子智能体的提供方。'],
    ),
    midForkProvider: labelled(
      filled().default('mid-fork-step'),
      ['Projection family', 'A masked review of N steps uses the projection with this name and "-N".'],
      ['投影族', '审查 N 步时，使用此名称加“-N”的投影。'],
    ),
    debug: labelled(
      z.boolean().default(false),
      ['Debug log', 'Writes when branches start and end to stderr, never their content.'],
      ['调试日志', '将分支的开始和结束写入 stderr，不含任何内容。'],
    ),
  },
  checkNames,
)

function checkNames({ routes, capabilityProfiles, autoReview }: DeliberationConfig): void {
  const lists = [
    { key: 'routes', names: routes.map(({ name }) => name), pick: 'route', en: 'Routes', zh: '路由' },
    {
      key: 'capabilityProfiles',
      names: capabilityProfiles.map(({ name }) => name),
      pick: 'capability',
      en: 'Capability profiles',
      zh: '能力配置',
    },
  ] as const
  for (const { key, names, pick, en, zh } of lists) {
    const repeated = names.find((name, index) => names.indexOf(name) !== index)
    if (names.length === 0) {
      throw new ConfigError(`${key} needs at least one entry.`, {
        en: `"${en}" needs at least one entry.`,
        zh: `“${zh}”至少需要一项。`,
      })
    }
    if (repeated !== undefined) {
      throw new ConfigError(`${key} has the name "${repeated}" twice.`, {
        en: `"${en}" has the name "${repeated}" twice.`,
        zh: `“${zh}”中有两项都叫“${repeated}”。`,
      })
    }
    if (autoReview.enabled && !names.includes(autoReview[pick])) {
      throw new ConfigError(`autoReview.${pick} is "${autoReview[pick]}", but must be one of: ${names.join(', ')}.`, {
        en: `"Automatic review" uses "${autoReview[pick]}", which is not among "${en}".`,
        zh: `“自动审查”使用了“${autoReview[pick]}”，但“${zh}”中没有这一项。`,
      })
    }
  }
}
