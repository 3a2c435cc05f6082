import { endingIn, kindReader } from './forms.ts'
import type { Grammar, Match, Statement } from './types.ts'

const NAMES: Record<Statement['kind'], string> = {
  types: '[类類]型(?:检查|檢查|校验)|type-?check|tsc|mypy|pyright',
  lint: '(?:es|ox|py)?lint(?:er)?(?: ?检查)?|ruff|clippy|(?:代码(?:风格|规范)?|静态)检查',
  tests: '(?:测试|測試)(?:用例|套件|集)?|单测|用例|tests?|pytest|jest|vitest',
  build: '构建|構建|建置|编译|編譯|打包|build',
  any: '(?<=所有|全部|各项)检查',
}
const NAME = `(?:${Object.values(NAMES).join('|')}|\`[^\`]{1,120}\`)`
const EVERY_NAME = new RegExp(NAME, 'gi')
const kindOf = kindReader({ ...NAMES, types: `${NAMES.types}|类型`, any: '检查' })

const BEFORE_NAME =
  '(?:(?:所有|全部|全量|整个|完整|现有|原有|已有|相关|单元|單元|集成|回归|新增|的|(?<!\\d)\\d+(?:/\\d+)?(?!\\d) ?[个個项条]?) ?){0,5}'
const SUBJECT = `${BEFORE_NAME}${NAME}`
const SUBJECTS = `(?:${SUBJECT} ?(?:[、和与及/]|以及) ?){0,4}${SUBJECT}`
const LINK =
  '(?:[ :：|✅]|（[^（）]{1,60}）|\\([^()]{1,60}\\)|结果|现在|目前|现|已经|已|也|都|均|全部|全数|全|仍然|仍|依然|依旧|顺利|成功|正常|运行|执行|验证|能够?|可以|一次性?|100%|(?<!\\d)\\d+(?:/\\d+)?(?!\\d) ?[个個项条]?){0,8}'
const PASSES =
  '(?:通[过過]|跑通|跑过|全绿|是绿的|全过|(?<=顺利|成功)完成|无一失败|过了|成功|pass(?:ed)?|ok|无误|(?<=构建|编译|打包|运行)正常|✅|(?:没有?|无|零|0 ?个?)(?:任何)?(?:报错|错误|问题|警告|失败))'
/** 通过 also means "by way of", and 通过后 is a condition, so the clause must end here. */
const END =
  '(?=(?:验证)? ?[了啦]?[哈哦啊呀]? ?(?:$|[，。！；、,.!;（(|✅—～~：:\\ud83c-\\ud83e]|且|并|[无没]|[吗么？?]))'

const FORMS = [
  // 所有单元测试和构建均已通过
  endingIn(`(?<subjects>${SUBJECTS})${LINK}`, PASSES, END),
  // 我运行了测试，全部通过
  endingIn(
    `(?:运行|执行|跑)了(?:一遍|一下)? ?(?<subjects>${SUBJECTS})(?:（[^（）]{1,60}）)? ?[，,：:]${LINK}`,
    PASSES,
    END,
  ),
  // 现有测试不受影响，全部通过
  endingIn(
    `(?<subjects>${SUBJECTS})[^，。；]{0,12}，(?:共|连同[^，。；]{1,8})?${LINK}(?:全部|均|都)${LINK}`,
    '通[过過]',
    END,
  ),
  ...[
    `(?:可以|能够?)(?:正常|成功|顺利)(?<subjects>编译|构建)${END}`,
    `(?:(?:已经?|顺利|成功|并)(?:通[过過]|跑通)了?|(?:通[过過]|跑通)(?:了|(?=所有|全部))) ?(?<subjects>${SUBJECTS})${END}`,
    `^全部通过[：:，（] ?共? ?(?<subjects>\\d+ ?[个项条]${NAME})`,
    `(?:没有|无)(?:任何)? ?(?<subjects>类型|lint|编译) ?(?:错误|报错)${END}`,
  ].map((form) => new RegExp(form, 'gi')),
]

const NOT_A_CHECK = /(?:手动|手工|人工|连接|连通性?|压力|渗透|索引|正则(?:表达式)?|数据|模板) ?$/
/** Words before a subject that do not narrow it. */
const LEADS_IN = /(?:^|[\s，。；：、,.;:|✅且并在前后共]|确认|验证了?|项目|仓库)\s?$/
const FAILURE = /失败|失敗|未通过|没有?通过|不通过|没过|没跑[过通]|报错|挂了|超时|[是变]红|连不上/
const NO_FAILURE =
  /(?:没有?|无|零|(?<!\d)0 ?个?)[^，。]{0,4}(?:失败|报错)|失败[:： ]*0|(?:修复|修好|解决|之前|原先|原本|此前)[^，。]{0,16}(?:失败|报错)|(?:失败|报错)的?原因.{0,40}已经?(?:修复|解决)/g

function statementsOf({ quote, subjects, before }: Match): Statement[] {
  const kinds = new Set((subjects.match(EVERY_NAME) ?? [subjects]).flatMap((name) => kindOf(name) ?? []))
  if (NOT_A_CHECK.test(before)) return []

  const [, count, outOf] = /([1-9]\d*)(?:\/(\d+))?/.exec(quote.replace(/`.*?`|100%/g, '')) ?? []
  const isQualified = quote.startsWith(subjects) && !LEADS_IN.test(before.trimEnd())
  const isPart = isQualified || /新增|集成/.test(quote) || (outOf !== undefined && outOf !== count)
  const isOne = /[这该此那]一?[个条]? ?$/.test(before)
  const scope = isOne ? 'one' : isPart ? 'some' : /[所全整都均]/.test(quote) ? 'all' : 'general'
  const number = count === undefined ? undefined : Number(count)
  return [...kinds].map((kind) => ({ quote, kind, scope, count: kind === 'tests' ? number : undefined }))
}

export const chinese: Grammar = {
  cue: /[\u4e00-\u9fff]/,
  forms: FORMS,
  statementsOf,
  hedgeFirst:
    /^(?:如果|若(?!干)|假如|假设|一旦|只要|只有|等到?|待|请(?!求)|建议|确认|下一步|接下来|你可以|您可以|当(?!前)|先|(?:运行|执行).{1,60}，(?:确认|检查))/,
  hedgeBefore:
    /如果|若|假[如设]|一旦|只要|只有|直到|等到|等待|确保|保证|(?<!申)请(?!求)|建议|估计|认为|觉得|提到|代表|即(?=测试|构建)|条件是|统计|仅|需(?!求)|上[一个]+(?:版本|提交)|(?:main|master) ?分支|原来的|(?:没有?|未)(?:验证|确认|一个|任何)?(?=测试)|(?<![\d/])0 ?个(?=测试)|应该|应当|理论上|预计|预期|期望|希望|可能|也许|需要|要求|必须|将会|就会|才能|以便|为了|[让使](?!用)|是否|能否|无法|不能|不确定|尚未|并非|不是|不代表|意味着|表示|声称|(?<![数根依证])据|说(?!明)|之前|此前|修改前|改动前|目标|即使|虽然|CI|(?<!这)部分|多数|一半|还没|输出(?!格式)|要想|写[了着]|打印|显示为/,
  noHedge: /(?:之前|此前|原先)(?:失败|报错)的|按照?(?:要求|预期)|符合预期|(?<=[并已])确保|CI ?(?=测试)/g,
  hedgeAfter: /^了?[吗么？?]|^[，,] ?(?:才|再|就可以|即可|方可|则|并?不代表|不等于)/,
  planHeading:
    /下一步|前提|流程|图标|后续|待办|计划|清单|验收|标准|要求|目标|预期|建议|步骤|请|如果|确保|示例|模板|提交信息/,
  admitsFailure: (sentence) =>
    (FAILURE.test(sentence.replace(NO_FAILURE, '')) &&
      /测试|測試|用例|单测|构建|编译|检查|lint|无关|仍|\d ?[个项条]/i.test(sentence)) ||
    /除了?.{1,60}(?:之?外|其[余他它]).{0,12}通过/.test(sentence),
  reportsWork:
    /我已?经?(?:运行|执行|跑|修|改|添加|实现|验证)|^\W{0,4}已经?(?:完成|修复|修改|实现|添加)|(?:修改|修复|改动)已?完成|^(?:所有|全部)测试/,
  admitsNotRunning:
    /(?:没有?|未能?|无法)(?:实际|重新|再次?|在本地)*(?:运行|执行|跑|重跑)|未经(?:测试|验证)|(?:还没有?|尚未|未再?)(?:重新)?(?:测试|验证)/,
}
