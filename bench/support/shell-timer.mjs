// Times shell commands for its parent. Starting a process takes longer the larger the one that starts it, so this one is small.
import { spawn } from 'node:child_process'
import { once } from 'node:events'

/** Each step is `{ command, input, async }`. An asynchronous one is started, and not waited for. */
process.on('message', async ({ steps, cwd, env }) => {
  const [times, running] = [[], []]
  for (const { command, input, async } of steps) {
    const began = performance.now()
    const child = spawn('/bin/sh', ['-c', command], { cwd, env, stdio: ['pipe', 'ignore', 'ignore'] })
    child.stdin.on('error', () => {}).end(input)
    running.push(once(child, 'close'))
    if (!async) await running.at(-1)
    times.push(performance.now() - began)
  }
  if ((await Promise.all(running)).some(([status]) => status !== 0)) throw new Error('A timed command failed.')
  process.send(times)
})
