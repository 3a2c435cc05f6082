import { pluginBuild } from '../../tsup.base.ts'

export default pluginBuild('@dsh-confer/deliberation', [
  'src/index.ts',
  'src/compat/recent-steps.ts',
  'src/compat/current-turn.ts',
])
