import { dispatch, main } from './cli.ts'

const BENCHMARKS = {
  cost: { usage: '[PART…]   what the plugins cost the host (the default)', load: () => import('./cost/run.ts') },
  routing: { usage: 'FILE   how often the right session is proposed', load: () => import('./routing/accuracy.ts') },
  work: { usage: 'FILE      the same, for errors and changed files', load: () => import('./routing/work.ts') },
  claims: {
    usage: '        time that the facts and claims of a long Turn take',
    load: () => import('./claims/speed.ts'),
  },
  index: { usage: '[en|zh]  time and memory of the routing index', load: () => import('./routing/scale.ts') },
  diff: { usage: '          time to prepare a large change for review', load: () => import('./changes/speed.ts') },
  masking: { usage: 'FOLDER…  what masking changes in source code', load: () => import('./masking.ts') },
}

await main((args) => dispatch('bench', BENCHMARKS, args.length > 0 ? args : ['cost']))
