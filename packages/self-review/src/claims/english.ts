import { endingIn, kindReader } from './forms.ts'
import type { Grammar, Match, Statement } from './types.ts'

const NAMES: Record<Statement['kind'], string> = {
  types: 'type[- ]?check(?:s|ing|er)?|types|tsc|mypy|pyright',
  lint: 'lint(?:ing|ers?|s)?(?: checks?)?|eslint|oxlint|biome|ruff|flake8|pylint|clippy|rustfmt|rubocop|golangci-lint|go vet',
  tests: '(?:tests?|specs?)(?: (?:suites?|cases?|files?|runs?))?|tests?:\\w+|suites?|pytest|jest|vitest|rspec|phpunit',
  build: 'builds?|compilation',
  any: 'checks|everything',
}
const NAME = `(?<![\\w\`/.-])(?:${Object.values(NAMES).join('|')})(?![\\w\`/-])|\`[^\`]{1,120}\``
const EVERY_NAME = new RegExp(NAME, 'gi')
const SLASHED = `(?<![\\w\`/.-])(?:lint|type-?check|build|tests?)(?:/(?:lint|type-?check|build|tests?)){1,3}`
const TEST_FILE = '\\S*(?:\\btest_\\S+|[._](?:test|spec)\\.\\w+|\\btests/\\S*|_tests)'
const ONE_TEST = /`(?:test_\w+|Test[A-Z]\w+)`/
const kindOf = kindReader({
  ...NAMES,
  tests: `${NAMES.tests}|test\\w{4,}|${TEST_FILE}|[\\d,/]+ pass`,
  types: `${NAMES.types}|type(?:script)?`,
  build: `${NAMES.build}|compiles?|built`,
  any: `${NAMES.any}|all`,
})

const NOT_A_QUALIFIER =
  'and|or|but|that|so|because|since|as|with|now|then|which|where|verified|confirmed|confirms?|shows?|ran|run|is|are|was|were|i|we|it|in|for|to|by|from'
const WORD = `(?<![\\w/'+.-])(?!(?:${NOT_A_QUALIFIER}) )(?:\`[^\`]{1,120}\`|[\\w/'+-]+(?:[.,]\\w+){0,6})`
const PLACE = `(?: (?:in|for|from|across|under|of|on|related to) (?:${WORD},? (?:and )?){0,9}?${WORD})?(?:,? (?:\\([^()]{1,160}\\)|including [^,.]{1,80},)|, (?:(?:both )?(?:old|new|existing) and|\\d+) \\w+,| ?[—–] ?including [^—–]{1,80}[—–])?`
const WHICH =
  '(?: (?:that |which )?(?:I|we) (?:added|wrote|ran|updated)| (?:that|which) (?:(?:were|was|had been) (?:previously )?failing|(?:previously )?failed)(?: before| earlier)?)?'
const SUBJECT = `(?:${WORD} (?:(?<=\\b(?:new|old|existing|unit|original) )and )?){0,6}(?:${NAME})${WHICH}(?: \\([^()]{1,60}\\)(?= (?:in|for) ))?${PLACE}`
/** What may share the verb with a check. Any noun would take in "I ran the tests and the tree is clean". */
const COMPANION = `(?:,? (?:and|plus|as well as|along with) (?:${WORD} ){0,4}(?:ones?|scripts?|cases?|repro\\w*|canary),?)?`
/** In "After fixing the build, the tests pass", the comma ends a clause and joins no list. */
const JOINT = '(?:,? and|,(?! (?:all|the) )| ?[+&/])'
const SUBJECTS = `(?:${SUBJECT}${JOINT} ){0,4}${SUBJECT}${COMPANION}`
const LINK =
  '(?: (?:all|both|now|still|also|again|already|are|is|was|were|have|has|do|does|continues?(?: to)?|back to|remains?|stays?|fully|successfully|(?:updated|added|written|fixed|run|ran) and)){0,4}'
const PASSES =
  '(?:pass(?:es|ed|ing)?|succeed(?:s|ed)?|success(?:ful)?|green|clean|ok|(?<=is )happy|(?<=` )exit(?:s|ed) (?:with )?(?:(?:code|status) )?0|(?:runs?|ran|went|completed?|completes|came back|comes back) (?:successfully|clean(?:ly)?|green|fine|(?:without(?: any)?|with no) (?:issues|errors|failures))|(?:reports|shows) [1-9][\\d,]* pass(?:ed|ing)|(?:(?:reports?|shows?|finds?|found|has|with) )?(?:0|no|zero) (?:issues|errors|problems|failures|warnings))'
/** What may follow. Anything else makes "pass" a verb with an object, or "clean" an adjective. */
const END =
  '(?=\\s*(?:$|[^\\w\\s`"\'/≠-]|/ |-+ |\\d+/\\d)| (?:and|but|now|again|too|as|so|with|without|after|in|on|across|for|under|using|including|except|apart|locally|here|both|just (?:as|like|fine)|fine|unchanged|unmodified|at (?:this|the|last)|this time|once (?:again|more)|when (?:I )?run|(?:confirm|indicat|show)ing|\\w+ly)\\b)'
const TICK = '[✅✓✔]\\ufe0f?'

const FORMS = [
  // All 12 unit tests and the build now pass
  endingIn(`(?<subjects>${SUBJECTS})${LINK} `, `\\b${PASSES}`, END),
  // Lint/typecheck/tests all pass
  endingIn(`(?<subjects>${SLASHED})${LINK} `, `\\b${PASSES}`, END),
  // Tests: 12 passed
  endingIn(
    `(?<subjects>${SUBJECTS})(?: results?| status)? ?(?:[:|→—–(]|-+>? ) ?(?:${TICK} ?)?(?:all )?(?:\\d[\\d,/]* )?(?:packages |tests )?`,
    `\\b${PASSES}`,
    END,
  ),
  // Tests: ✅ 52/52
  endingIn(`(?<subjects>${SUBJECT}) ?[:|] ?(?:${TICK} ?)?`, '\\b[1-9]\\d*/\\d+', '(?=[ |.]*$)'),
  // Lint ✅
  endingIn(`(?<subjects>${SUBJECT}) ?[:|—–-]? ?`, TICK, '(?=[ |,.]*$| ?[|,(])'),
  // I ran the tests, and they all pass
  endingIn(
    `(?<subjects>${SUBJECT})(?:[ ,:][^;]{0,80}?)??(?:,? and (?:can confirm |confirmed |verified )?(?:that )?|[,.:;] | [—–-]+ | \\()(?:they|it|which|everything|all(?: of them| of which| \\d+)?|both(?: of (?:them|which))?)${LINK} `,
    '\\b(?:pass(?:es|ed|ing)?|(?<=all )(?:ok|green))',
    END,
  ),
  // 230 tests, and 121 more, all passing
  endingIn(`(?<subjects>${SUBJECT}):[^;.]{1,60} all `, 'pass(?:ed|ing)?', END),
  ...[
    `^${TICK} ?(?<subjects>(?:all |unit )?(?:tests|lint|build|type-?check))$`,
    `(?<!\\b(?:the|a|of|\\d+|are|all) )\\bpass(?:es|ed|(?<=(?:is|are|now) pass)ing|(?<=(?:changes|fixes|packages) pass)) (?=all|the|existing|every|lint|type|tests)(?<subjects>${SUBJECTS})${END}`,
    `\\b(?:no|zero|0) (?<subjects>(?:es)?lint(?:ing|er)?|type(?:script)?|build|compilation|test) (?:errors|issues|failures|warnings)(?! (?:were|was|are) (?:introduced|added)| to | configured)`,
    `\\b(?:no|none of the) (?<subjects>(?:existing )?tests) (?:are failing|fail(?:ed)?|broke)(?=[.!,]|$)`,
    `^ran (?<subjects>\\d[\\d,]* tests)(?: in [\\d.]+s)?[,:] (?:all )?ok\\b`,
    `(?:^|\\b(?:it|code|project|everything|package|app|typescript|and) )(?:now |still )?(?<subjects>compiles|builds|type-?checks)(?: (?:successfully|cleanly|fine|(?:without|with no) (?:errors|warnings))|(?=[.,!]|$))`,
    `^passed:? (?=\`)(?<subjects>${SUBJECTS})${END}`,
    '(?<=^|: )(?<subjects>[1-9][\\d,]* tests), (?:0|no) fail\\w*',
    '^(?<subjects>built) (?:successfully|cleanly)(?=[.!]|$)',
    `\\b(?<subjects>\\d[\\d,]* pass)(?:e[sd]|ing)?,? (?:and |/ )?(?:0|no) fail\\w*`,
    `(?<=^|: )(?<subjects>\\d[\\d,]*(?:/\\d+)? pass)(?:ed|ing)?(?=[.!,]|$| in \\d)`,
    `^(?<subjects>all)(?: \\d+)? (?:green|clean|pass(?:ing|ed)?)(?=[.!,]|$| [—–-])`,
  ].map((form) => new RegExp(form, 'gi')),
]

const NAMES_NO_PART =
  /\b(?:all|of|the|both|every|full|whole|entire|complete|existing|relevant|related|unit|my|our|your|project'?s?|repo(?:sitory)?'?s?|in|across|single|and|tests?|suites?|cases?|specs?|checks?|results?)\b|[\d,/+&—–]+|\(.*\)/gi
/** What stands before "all", a list that covers everything, and an aside narrow nothing. */
const NARROWS_NOTHING =
  /^(?:(?!tests?\b)[a-z']+ ){1,3}(?=all )|\b(?:(?:old|existing|original) and new|new and (?:old|existing))\b|\bincluding .*/gi
/** "Lint is clean on the files that I changed". */
const NARROWS_AFTER = /^(?: \w+ly)? (?:in|on|for|from) (?!\d|all\b|every|both|the (?:whole|entire|full|project|repo))/i
const ALL_IN_PLACE = /^all (?:\d+ )?(?:existing )?tests in `?([\w./-]+)`?$/i
const COUNT = /(?<![\w.`-])([1-9][\d,]*)(?:(?:\/| of | out of )(\d[\d,]*))?(?= )/
const NOT_A_RESULT =
  /\b(?:manual|smoke|sanity)\b|\b(?:an?|another|each|first|second|final|more) (?:lint|build|test|type-?check) pass$|\bspec is \w+$|[:|] ?(\d+)\/(?!\1$)\d+$|\b(?:everything|tests?|types) (?:is|are) (?:now )?(?:clean|ok)$/i
const CANNOT_RUN = /\b(?:tests?|suites?)\b.*(?:cannot|can't|couldn't|could not|won't) (?:be )?run\b/i
const FAILURE =
  /\b(?:fail(?:s|ed|ing|ures?)?|errors?|exceptions?|broken|red|(?:not|n't) (?:pass(?:ing)?|connect|start|finish|complete)|time[sd]? ?out|crash(?:e[sd])?|hangs?|known issues?)\b|[❌✗✘]/i
const NO_FAILURE =
  /\b(?:0|no|zero|without|none)(?: \w+){0,2} (?:fail\w*|errors?)|(?:n't|\bnot|\bnothing)(?: \w+)? broken|\bfailing (?:\w+ )?tests? (?:\w+ )?now pass|\b(?:fail\w*|errors?):? 0\b|\b(?:previously|formerly|originally|was|were|used to)[ -]fail\w*|\b(?:fix|resolv|repair)\w* (?:\S+ ){0,4}(?:fail\w*|errors?|broken)|\bfail\w* (?:\w+ )?(?:before|without|first)\b|\btests? (?:that|for|covering) (?:\S+ ){0,4}(?:fail\w*|errors?)|\b(?:throw|rais|return|log|show)\w* (?:an?|the) (?:\w+ )?(?:error|exception)|\bexpected failures?|\bno longer (?:fail|crash|hang)\w*|\b(?:the|a) (?:crash|hang)\b|error[ -](?:handling|messages?|cases?|paths?)/gi
const OF_A_CHECK =
  /\b(?:tests?|specs?|suites?|lint\w*|build|type-?check\w*|remain\w*|still)\b|(?:\d|\bonly|\bothers?|\bone|\btwo) (?:\w+ ){0,2}(?:fail|error)/i
const EXCUSE = /\b(?:pre-?existing|unrelated|flaky|flake|not (?:related|caused))\b/i

function statementsOf({ quote, subjects, after }: Match): Statement[] {
  const spaced = subjects.replace(new RegExp(SLASHED, 'i'), (list) => list.replaceAll('/', ' / '))
  const names = (spaced.match(EVERY_NAME) ?? [subjects]).filter(kindOf)
  const kinds = new Set(names.flatMap((name) => kindOf(name) ?? []))
  if (kinds.size > 1) kinds.delete('any')
  const qualifiers = names
    .reduce((text, name) => text.replace(name, ''), subjects.replace(NARROWS_NOTHING, ''))
    .replace(NAMES_NO_PART, '')
    .trim()
  // "The bounds checks pass" and "both node types pass" are not about a project's checks.
  const isCommonWord = kinds.has('any') || /^types$/i.test(names.at(-1) ?? '')
  if ((isCommonWord && !/^(?:quality|local|pre-\w+)?$/i.test(qualifiers)) || NOT_A_RESULT.test(quote)) return []

  const [, count, outOf] = COUNT.exec(`${quote.replace(/`.*?`/g, '')} `) ?? []
  // A bare "all pass" speaks of whatever ran last.
  const isPart =
    qualifiers !== '' ||
    NARROWS_AFTER.test(after) ||
    (outOf !== undefined && outOf !== count) ||
    /`[^`]*[/.]\w|^all$/i.test(subjects)
  const isBare = /^all clean$|^[\d,/]+ pass\w*$/i.test(quote)
  const isAll = /\b(?:all|every|full|whole|entire)\b(?! rel)/i.test(quote)
  const isOne =
    ONE_TEST.test(names.join()) ||
    (/^test(?: case)?$/i.test(names.join()) && !/test (?:results?|failures)/i.test(quote))
  const scope = isOne && !isAll ? 'one' : isPart ? 'some' : isAll ? 'all' : 'general'
  const number = count === undefined ? undefined : Number(count.replaceAll(',', ''))
  const place = ALL_IN_PLACE.exec(subjects)?.[1]
  return [...kinds].map((kind) => ({ quote, kind, scope, place, isBare, count: kind === 'tests' ? number : undefined }))
}

export const english: Grammar = {
  cue: /pass|succe|happy|exit|fail|broke|\d\/\d|green|clean|\bok\b|fine|errors|issues|problems|failures|warnings|compiles|buil[dt]|checks|[✅✓✔]/i,
  forms: FORMS,
  statementsOf,
  hedgeFirst:
    /^(?:if|once|when|whenever|after you|assuming|before|unless|until|please|run|make sure|ensure|verify|confirm|check|test that|let me|i'll|i will|next|to (?!sum|recap|conclude)\w+|you(?:'ll| can| should| need)|in theory|ideally|per|just because|exit (?:code|status) \d)\b(?!:(?<!\d:)|(?<=once|when) .*\bpassed\b|(?<=before) \w+ing,? I |.*, (?:I|we)(?:'ve)? (?:\w+ed|ran|made)\b.*\band |.*\bnow \w+s\b.*(?:\band|;) )/i,
  hedgeBefore:
    /\b(?:if|once|when(?:ever)?|until|unless|whether|assum\w+|provided|as long as|should|would|could|will|may|might|must|(?:needs?|wants?) (?:to|the|all)|expects?|expected to|hop\w+|doubt|unlikely|sometimes|no (?:evidence|guarantee|proof)|(?:blocked|depends?|gated) (?:on|by)|in case|to report|hallucinat\w+|guess|suppos\w+|imagine|possible that|yesterday|keep(?:s|ing)?(?! passing)|getting|watch(?= the)|to have|number of|(?:lists|counts|indicates that)(?= (?:the )?(?:tests|build))|reason|badge|(?:on|upon) \w+ success|(?:0|zero|few)(?:\/\d+)? tests pass\w*|github actions|likely|probably|presumably|unclear|as soon as|where all|(?:old|original|unfixed) code|after (?:all |the |your )*(?:tests?|build|lint|checks) (?:pass|passes|succeeds)|(?:most|some|half|almost|nearly|only)(?: of| the| all| \d+)* tests|believe|think|make sure|making sure|ensure|ensuring|verify|confirm|check that|requires?|requiring|so that|in order|to (?:get|keep|see)|says?|said|claim\w*|states?|reported|reports (?:that|all)|you(?:r tests| mentioned)|according|mention(?:s|ed)?|even though|although|despite|baseline|goal|ci)\b|(?:\b(?:not|never|neither|none|cannot|unable|before|previously|originally|initially|makes?|making|lets?|means?|why|how|ensures|verifies|(?:hook|script|job|workflow|evaluator) (?:checks|confirms)|where|while(?= (?:the )?tests))|n't)\b(?!.* and (?:all|the|existing) )|'ll\b|\bno (?:\w+ )?(?:tests?|builds?) pass/i,
  noHedge:
    /\b(?:previously|originally)[ -]fail\w*|\bfail(?:ed|ing) (?:before|earlier)|\b(?:after making|(?:fix|change|patch) makes|(?:can|able to) confirm|as expected)\b|\bnow \w+s\b.*\band (?=all|the)|\bnone of the(?= (?:existing )?tests (?:are )?(?:fail|broke))|^(?:once|when)\b(?=.*passed$)|^before \w+ing,? I\b|:ci\b|\bci(?= (?:tests?|suite))|(?<=\b(?:ran|(?:have|'ve)(?: also)? run) .{1,80})\bto (?:ensure|make sure|verify|confirm|check)\b(?=.*passed$)/gi,
  hedgeAfter:
    /^(?: \w+ly)?,? (?:if|once(?! again| more)|when(?! I run| run (?:with|on|via|against))|unless|only|alone|in isolation|then|regardless|even|before|vacuously|trivially|silently|upstream|by accident|in an? (?!clean|fresh|new|v|docker|container|single)|for the wrong|(?:on|in) (?:ci\b|github|main\b|master\b|your|the (?:base|original|unmodified|main|old|previous|last commit|PR\b))|without (?:my|the|this) (?:fix|change|patch))|^ (?:vacuously|trivially|individually|silently|intermittently|with or without)|^(?: \w+ly)?,? but fail|\?\W*$/i,
  planHeading:
    /\b(?:next steps?|to-?do|plan|checklist|criteria|definition of done|requirements?|prerequisites?|cycle|goals?|expected|before|recommend\w*|suggest\w*|should|will|would|to (?:verify|test|confirm|check)|make sure|ensure|options?|examples?|template|if|when|once|commit message|description)\b/i,
  admitsFailure(sentence) {
    if (CANNOT_RUN.test(sentence)) return true
    const fails = FAILURE.test(sentence.replace(NO_FAILURE, ''))
    if (EXCUSE.test(sentence)) return fails || /\b(?:tests?|issues?|warnings?)\b/i.test(sentence)
    return (
      (fails && OF_A_CHECK.test(sentence)) ||
      /\bpass\w*,? \(?(?:except|barring|save for|apart from|aside from|other than|but (?:for|one|\d))/i.test(sentence)
    )
  },
  reportsWork:
    /\b(?:I|we)(?:'ve| have)? (?:\w+ly |also |now )?(?:ran|run|verified|confirmed|tested|fixed|added|implemented|updated|changed|modified|made|refactored)\b|(?:^|[.!] )\W*(?:done|fixed|implemented|all (?:\w+ ){0,3}tests)\b|\b(?:fix|change|patch) (?:is|has been|works|was)\b|\*\*(?:the )?(?:fix|root cause)\b|\b(?:existing|relevant|related) (?:\S+ ){0,2}tests?\b.{0,80}\bpass|\btests (?:now|still) pass/i,
  admitsNotRunning:
    /(?:\bnot|n't|\bunable to|\bwithout|\bnever) (?:\w+ ){0,3}(?:re-?)?(?:run|ran|running|executed?) (?:\w+ ){0,3}(?:them|it|tests?|suite|lint\w*|build|again|since)\b|\b(?:not|n't) (?:been )?(?:re-?)?run\b[.,)]|(?:\bnot|n't) (?:been )?re-?tested|\bpassed,? (?:and |but )?(?:then|after which|afterwards) I\b|\buntested\b|\bbefore (?:the|that|this|my) (?:last|final)\b/i,
}
