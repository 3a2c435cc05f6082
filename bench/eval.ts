import { dispatch, main } from './cli.ts'

const MODEL = '--base-url URL --model NAME'
const EVALUATIONS = {
  review: { usage: `FILE ${MODEL}  what self-review fixes and breaks`, load: () => import('./review/run.ts') },
  changes: { usage: `FILE ${MODEL}  what a review of changes finds`, load: () => import('./changes/run.ts') },
  routing: {
    usage: `FILE ${MODEL}  whom a model asks, of the sessions proposed`,
    load: () => import('./routing/choice.ts'),
  },
  claims: {
    usage: 'FILE --out RESULTS  which claims of a passing check are flagged',
    load: () => import('./claims/run.ts'),
  },
  tools: {
    usage: `${MODEL}        how often the other three give a usable result`,
    load: () => import('./tools/run.ts'),
  },
}

await main((args) => dispatch('eval', EVALUATIONS, args))
