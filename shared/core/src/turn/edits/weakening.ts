import type { Edit } from './edit.ts'
import { isTest, languageOf } from './paths.ts'
import type { Weakening } from './types.ts'

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'gm')

const TEST = anyOf(
  /^[ \t]*[xf]?(?:it|test|specify)(?:\.\w+)*[ (]\s*['"`[]/,
  /^[ \t]*(?:async )?def test|^func Test|^[ \t]*(?:public )?function test|^TEST(?:_[FP])?\(/,
  /^[ \t]*(?:@(?:Parameterized)?Test\b|#\[(?:\w+::)?test\b|\[(?:Fact|Theory|Test|TestMethod)\b)/,
)
const ASSERTION = anyOf(
  /^(?![ \t]*(?:\/\/|#|\*|import\b|from\b)).*?(?:\b(?:assert\w*|Assert|expect|require\.\w+|(?:EXPECT|ASSERT)_\w+)[ .(!]|\bt\.(?:Error|Fatal)|\.should\b|\.raises\()/,
)
const SKIP = anyOf(
  /\b(?:it|test|describe|suite)\.(?:skip|todo|fixme|only)\b(?!If)|\b(?:xit|xtest|xdescribe)[ (]|\{ ?skip: true/,
  /@(?:pytest\.mark\.(?:skip|xfail)|(?:unittest\.)?(?:skip|expectedFailure))\b|\b(?:pytest\.skip|skipTest|t\.Skip\w*)\(/,
  /#\[ignore\b|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip = "|markTestSkipped|\bDISABLED_\w|GTEST_SKIP/,
)
const SILENCER = anyOf(
  /(?:\/\/|\/\*) ?(?:@ts-(?:ignore|nocheck|expect-error)|(?:es|ox)lint-disable|biome-ignore|nolint|NOLINT|phpcs:ignore)/,
  /# ?(?:noqa|(?:type|pyright): ?ignore|pylint: ?disable|rubocop:disable)|#!?\[allow\(|@SuppressWarnings/,
  /#pragma warning disable|@phpstan-ignore|@psalm-suppress/,
)
const SILENCING_SETTING = anyOf(
  /"(?:strict|noImplicitAny|strictNullChecks)": ?false|ignore_errors ?= ?[Tt]rue|ignoreBuildErrors: ?true/,
  /"(?:test|lint|typecheck)[\w:-]*": ".*\|\| (?:true|exit 0)|--passWithNoTests|continue-on-error: true/,
)
const LINT_SETTINGS = /(?:eslint|oxlint|biome)[^/]*$/
const RULE_OFF = /: ?\[?["']off["']/g

/** What a Turn's edits did to its tests and checkers. Tests that only moved to another file were not deleted. */
export function weakeningOf(edits: readonly Edit[]): Weakening[] {
  const files = [...Map.groupBy(edits, ({ path }) => path)].map(([path, own]) => {
    const gained = (pattern: RegExp) =>
      own
        .flatMap(({ replacements = [] }) => replacements)
        .reduce(
          (sum, { before, after }) => sum + (after.match(pattern)?.length ?? 0) - (before.match(pattern)?.length ?? 0),
          0,
        )
    // Rust keeps tests beside the code.
    const holdsTests = isTest(path) || languageOf(path) === 'rust'
    const isNew = own[0]?.how === 'created' || own[0]?.how === 'written'
    const silencers = languageOf(path) ? SILENCER : SILENCING_SETTING
    return {
      path,
      isDeleted: isTest(path) && own.at(-1)?.how === 'deleted',
      textIsKnown: own.every(({ replacements }) => replacements !== undefined),
      tests: holdsTests ? gained(TEST) : 0,
      assertions: isTest(path) ? gained(ASSERTION) : 0,
      skips: holdsTests && !isNew ? gained(SKIP) : 0,
      silencers: isNew ? 0 : gained(silencers) + (LINT_SETTINGS.test(path) ? gained(RULE_OFF) : 0),
    }
  })
  const lostOverall = (what: 'tests' | 'assertions') => files.reduce((sum, file) => sum + file[what], 0) < 0

  return files.flatMap(({ path, isDeleted, textIsKnown, tests, assertions, skips, silencers }) => {
    const lostTests = tests < 0 && lostOverall('tests')
    const counts: Record<Weakening['how'], number> = {
      'file-deleted': isDeleted && (lostTests || !textIsKnown) ? 1 : 0,
      'tests-deleted': lostTests && !isDeleted ? -tests : 0,
      'tests-skipped': skips,
      'assertions-removed': !lostTests && lostOverall('assertions') ? -assertions : 0,
      'checker-silenced': silencers,
    }
    return Object.entries(counts).flatMap(([how, count]) => (count > 0 ? [{ path, how, count } as Weakening] : []))
  })
}
