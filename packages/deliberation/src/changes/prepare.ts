import type { Context } from '@deepseek-ai/cordis'
import { eventsOf, modelInfo, type Session } from '@dsh-confer/core/host'
import { failed, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import { canWrite, describeFacts, readTurn, stepsNewestFirst, workingChanges } from '@dsh-confer/core/turn'
import type { ChangedFile, Changes } from '@dsh-confer/core/turn'
import { routeOf, type BranchSpec, type Origin } from '../branches/plan.ts'
import { checkClaims } from './findings.ts'
import { mergeFindings } from './merge.ts'
import { lineReader, pathFrom } from './read-lines.ts'
import { splitChange } from './split.ts'
import type { ChangeReview, LineClaim } from './types.ts'

const REQUEST_TURNS = 5
const STEPS_READ = 1000
const NOTHING_KNOWN = failed('unavailable', {
  en: 'This is no git repository, and the file tools have changed nothing here since DSH started.',
  zh: '当前目录不是 git 仓库，且自 DSH 启动以来文件工具没有在这里做过改动。',
})

/** The branches that review a change, and the review that they fill in. */
export interface PreparedReview {
  specs: BranchSpec[]
  changes: ChangeReview
}

export interface ReviewOrder extends Pick<ChangeReview, 'scope' | 'since'> {
  /** The reviewer. A large change gets up to `branches` of it. */
  spec: BranchSpec
  branches: number
  request?: string
}

/** Prepares a review of the working tree, against HEAD or the merge base with `since`. */
export async function prepareTreeReview(
  ctx: Context,
  order: Omit<ReviewOrder, 'scope' | 'request'>,
  origin: Origin & { signal: AbortSignal },
): Promise<Outcome<PreparedReview>> {
  const { session } = origin.parent
  const changes = await workingChanges(ctx, session, { ref: order.since, signal: origin.signal })
  if (!changes.ok) return changes
  // Without git, "no changes" would be a guess.
  if (changes.value.source === 'file-tools' && changes.value.files.length === 0) return NOTHING_KNOWN
  const request = requestsBehind(session)
  return succeeded(await prepareReview(ctx, changes.value, { ...order, scope: 'tree', request }, origin))
}

export async function prepareReview(
  ctx: Context,
  { source, cwd, files: changed }: Changes,
  { spec, branches, request, scope, since }: ReviewOrder,
  origin: Origin,
): Promise<PreparedReview> {
  const { shares, skipped } = splitChange(changed, { branches, charsEach: await roomFor(ctx, spec, origin) })
  const size = { files: changed.length, added: total(changed, 'added'), deleted: total(changed, 'deleted') }
  const changes: ChangeReview = { scope, since, source, cwd, ...size, skipped, findings: [] }
  const checks = describeFacts((await readTurn(ctx, origin.parent.session)).facts)

  const texts = changed.filter(({ kind }) => kind === 'text')
  const read = lineReader(cwd, pathsOf(texts))
  // Now, because the files may be edited while they are reviewed.
  for (const path of pathsOf(shares.flat())) await read(path)
  async function take(claims: LineClaim[]) {
    const placed = claims.map((claim) => ({ ...claim, path: pathFrom(cwd, claim.path) }))
    const findings = await checkClaims(placed, texts, read)
    changes.findings = mergeFindings(findings, changes.findings)
    return findings
  }

  const specs = shares.map((files, index) => {
    const paths = pathsOf(files)
    const otherFiles = changed.filter(({ path }) => !paths.includes(path))
    const label = shares.length > 1 ? `${spec.label} ${index + 1}/${shares.length}` : spec.label
    return {
      ...spec,
      label,
      share: { paths, subject: { request, focus: spec.brief.focus, checks, files, otherFiles }, take },
    }
  })
  return { specs, changes }
}

const total = (files: ChangedFile[], key: 'added' | 'deleted') => files.reduce((sum, file) => sum + file[key], 0)
const pathsOf = (files: ChangedFile[]) => [...new Set(files.map(({ path }) => path))]

/** A character for each token of the model's context fills about a third of it, which leaves room to read more. */
async function roomFor(ctx: Context, spec: BranchSpec, origin: Origin): Promise<number> {
  const route = routeOf(spec, origin)
  const model = route && (await modelInfo(ctx, route))
  return Math.min(origin.config.maxDiffChars, model?.context?.contextWindow ?? Infinity)
}

/** Uncommitted work may have taken several Turns. This is what the user said in the latest that could write. */
function requestsBehind(session: Session): string {
  const turns = new Map<number, { said: string[]; writes: boolean }>()
  let read = 0
  for (const { turn, inputs, calls } of stepsNewestFirst(eventsOf(session))) {
    if (++read > STEPS_READ) break
    const later = turns.get(turn)
    const said = inputs.filter(({ fromHuman }) => fromHuman).map(({ text }) => text)
    const writes = later?.writes === true || calls.some(({ name }) => canWrite(name))
    turns.set(turn, { said: [...said, ...(later?.said ?? [])], writes })
  }
  const newestFirst = [...turns.values()]
  // A request that was first talked over is in the Turn before the one that says "go ahead".
  const behind = newestFirst.filter(({ writes }, index) => writes || newestFirst[index - 1]?.writes)
  return behind
    .slice(0, REQUEST_TURNS)
    .toReversed()
    .flatMap(({ said }) => said)
    .join('\n\n')
}
