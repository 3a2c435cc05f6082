import type { Config } from '../config/config.ts'
import type { AdvisorRun, Seat } from '../wire.ts'
import { skip, type Skip } from './skip.ts'

const IDS_READ = 100
const ID_LIMIT = 1000

/** The advisors who take part, in the order of the settings. Those named, by id or name, are all seated or none is. */
export function chooseSeats(
  { advisors, discussion }: Config,
  wanted: string[] = [],
): Pick<AdvisorRun, 'seats' | 'unseated'> | Skip {
  if (advisors.length === 0) return skip('no-advisors')
  if (wanted.length > IDS_READ || wanted.some(({ length }) => length > ID_LIMIT)) {
    return skip('content-too-large', `advisorIds may have ${IDS_READ} entries of ${ID_LIMIT} characters.`)
  }

  const names = wanted.map((name) => name.trim().toLowerCase()).filter(Boolean)
  if (!names.every((name) => advisors.some((advisor) => goesBy(advisor, name)))) {
    return skip('no-matching-advisors', `The advisors are ${advisors.map(({ id }) => id).join(', ')}.`)
  }
  const matching = advisors.filter((advisor) => names.length === 0 || names.some((name) => goesBy(advisor, name)))
  const ready = matching.filter(({ model }) => model.trim())
  const unready = matching.filter((advisor) => !ready.includes(advisor))
  if (ready.length === 0 || (names.length > 0 && unready.length > 0)) {
    return skip('advisor-model-missing', `No model is set for ${unready.map(({ name }) => name).join(', ')}.`)
  }
  const limit = discussion.maxAdvisorsPerCall
  if (names.length > 0 && ready.length > limit) {
    return skip('too-many-advisors', `${ready.length} advisors are named, and the limit is ${limit}.`)
  }
  const seated = ready.slice(0, limit)
  const others = matching.filter((advisor) => !seated.includes(advisor))
  return {
    seats: seated.map(seatOf),
    unseated: others.map((advisor) => ({ name: advisor.name, why: ready.includes(advisor) ? 'limit' : 'no-model' })),
  }
}

/** The same seats under today's names and models, since those are what a resume or a follow-up calls. */
export function refreshSeats({ advisors }: Config, seats: Seat[]): Seat[] {
  return seats.map((seat) => seatOf(advisors.find(({ id }) => id === seat.id) ?? seat))
}

function goesBy({ id, name }: Seat, wanted: string): boolean {
  return id.toLowerCase() === wanted || name.toLowerCase() === wanted
}

function seatOf({ id, name, avatar, model }: Seat): Seat {
  return { id, name: name || id, avatar, model }
}
