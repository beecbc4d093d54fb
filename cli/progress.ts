import { SingleBar } from 'cli-progress'
import { remark } from './output.js'

export interface Progress {
  update(step: string, done: number, total: number): void
  stop(): void
}

/** A bar for each step on a terminal, and elsewhere a line for each tenth of it. Both go to stderr. */
export function showProgress(): Progress {
  let current: { step: string; tenth: number; bar?: SingleBar } | undefined
  const stop = () => current?.bar?.stop()
  return {
    update(step, done, total) {
      const share = total ? done / total : 1
      if (current?.step !== step) {
        stop()
        const bar = process.stderr.isTTY ? new SingleBar({ format: `${step} {bar} {percentage}%` }) : undefined
        bar?.start(1, 0)
        current = { step, tenth: -1, bar }
      }
      if (current.bar) current.bar.update(share)
      else if (Math.floor(share * 10) > current.tenth) remark(`${step}: ${Math.floor(share * 100)}%`)
      current.tenth = Math.floor(share * 10)
    },
    stop,
  }
}
