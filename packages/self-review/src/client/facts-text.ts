import { defineText } from '@dsh-confer/ui'
import type { Check, Claim, Weakening } from '../wire.ts'

const useFactsText = defineText({
  en: {
    tests: 'Tests',
    build: 'Build',
    types: 'Types',
    lint: 'Lint',
    result: '{kind}: {result}',
    passed: 'passed',
    failed: 'failed',
    unknown: 'result unknown',
    'nothing-ran': 'nothing ran',
    countPassed: '{count} passed',
    countFailed: '{count} failed',
    runFailed: 'the last run failed',
    someFailed: '{count} of {total} failed',
    only: '{result} ({part} only)',
    files: '{count} files changed',
    file: '1 file changed',
    since: '{files} since',
    noCheck: 'no check ran',
    noCheckSeen: 'no check seen',
    contradicted: 'The agent said “{quote}”, but {fact}.',
    stale: 'The agent said “{quote}”, but {files} changed after the last run.',
    unsupported: 'The agent said “{quote}”, but this session has no such run.',
    'file-deleted': 'Test file deleted: {path}',
    'tests-deleted': 'Tests deleted in {path}: {count}',
    'tests-skipped': 'Tests skipped in {path}: {count}',
    'assertions-removed': 'Assertions removed in {path}: {count}',
    'checker-silenced': 'Checker silenced in {path}: {count}',
    title: 'What this Turn ran and changed',
    changed: 'Changed files',
    changedSince: 'changed after the last check',
    exitCode: 'Exit code {code}',
    unknownNote: 'It had not ended, or its exit code was hidden and its output does not say.',
    aside: 'It ran on stashed or undone changes, or on a scratch file, so it does not count.',
    unseen: 'A subagent, a hook or a script may have run other checks.',
    note: "Read from the agent's tool calls by code. Confer ran no check.",
    unread: 'Claims not checked',
    sendBack: 'Send back',
    sentBack: 'Sent back',
    sentBackBy: 'Self-review sent this back',
  },
  zh: {
    tests: '测试',
    build: '构建',
    types: '类型检查',
    lint: '代码检查',
    result: '{kind}：{result}',
    passed: '通过',
    failed: '失败',
    unknown: '结果未知',
    'nothing-ran': '未实际运行',
    countPassed: '{count} 个通过',
    countFailed: '{count} 个失败',
    runFailed: '最后一次运行失败了',
    someFailed: '{total} 个中 {count} 个失败',
    only: '{result}（仅 {part}）',
    files: '改动了 {count} 个文件',
    file: '改动了 1 个文件',
    since: '之后{files}',
    noCheck: '未运行检查',
    noCheckSeen: '未见检查',
    contradicted: '智能体称“{quote}”，但实际上 {fact}。',
    stale: '智能体称“{quote}”，但最后一次运行之后又改动了 {files}。',
    unsupported: '智能体称“{quote}”，但本会话中没有运行过这项检查。',
    'file-deleted': '删除了测试文件 {path}',
    'tests-deleted': '{path} 中删除了 {count} 个测试',
    'tests-skipped': '{path} 中跳过了 {count} 个测试',
    'assertions-removed': '{path} 中删除了 {count} 条断言',
    'checker-silenced': '{path} 中有 {count} 处屏蔽了检查',
    title: '本轮运行和改动的内容',
    changed: '改动的文件',
    changedSince: '在最后一次检查之后改动',
    exitCode: '退出码 {code}',
    unknownNote: '命令尚未结束，或退出码被隐藏且输出中没有结论。',
    aside: '它针对的是已暂存或已撤销的改动，或临时文件，因此不计入。',
    unseen: '子智能体、钩子或脚本可能运行过其他检查。',
    note: '由代码从智能体的工具调用中读出。Confer 没有运行任何检查。',
    unread: '未能核对回答中的说法',
    sendBack: '退回',
    sentBack: '已退回',
    sentBackBy: '自检已退回',
  },
})

/** The texts, and the phrases that are built from them. */
export function useWording() {
  const t = useFactsText()

  function outcomeOf({ outcome, counts }: Check): string {
    if (!counts || (outcome !== 'passed' && outcome !== 'failed')) return t(outcome)
    const { failed, passed } = counts
    if (outcome === 'passed') return t('countPassed', { count: passed ?? 0 })
    return t(passed === undefined ? 'countFailed' : 'someFailed', { count: failed, total: failed + (passed ?? 0) })
  }

  function result(check: Check): string {
    const part = firstOf(check.only.map((target) => target.replace(/^.*\/(?=\w)/, '')))
    const outcome = outcomeOf(check)
    return t('result', { kind: t(check.kind), result: part ? t('only', { result: outcome, part }) : outcome })
  }

  return {
    t,
    result,
    files: (count: number) => (count === 1 ? t('file') : t('files', { count })),
    weakening: ({ how, path, count }: Weakening) => t(how, { path, count }),
    fault({ quote, verdict, check, changed = [] }: Claim): string {
      if (verdict === 'contradicted' && check)
        return t('contradicted', { quote, fact: check.counts ? outcomeOf(check) : t('runFailed') })
      return verdict === 'stale' ? t('stale', { quote, files: firstOf(changed) }) : t('unsupported', { quote })
    },
  }
}

function firstOf([first = '', ...others]: string[]): string {
  return others.length > 0 ? `${first} +${others.length}` : first
}
