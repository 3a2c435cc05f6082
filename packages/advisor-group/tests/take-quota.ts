/** One of several processes that share a quota. It says when it is ready, and starts when its input ends. */
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { Context } from '@deepseek-ai/cordis'
import { Runtime } from '@dsh-confer/core/plugin'
import { LAYOUT } from '../src/store/layout.ts'
import { Quota } from '../src/store/quota.ts'

const ctx = new Context()
ctx.provide('dshHomePath', (...segments) => join(process.argv[2], ...segments))
const quota = new Quota(new Runtime(ctx, 'advisor-group').openStore(LAYOUT), () => 0)
console.log('ready')
await text(process.stdin)
const attempts = []
while (attempts.length < 60) attempts.push(await quota.take({ enabled: true, maxPerDay: 100 }))
console.log(String(attempts.filter(Boolean).length))
