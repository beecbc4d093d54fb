import { SingleBar } from 'cli-progress'
import { remark } from './output.js'

export interface Progress {
  update(step: string, done: number, total: number): void
  stop(): void
}

/** A bar for each step on a terminal, and elsewhere one line. Both go to stderr. */
export function showProgress(): Progress {
  let current: { step: string; bar?: SingleBar } | undefined
  const stop = () => current?.bar?.stop()
  return {
    update(step, done, total) {
      if (current?.step !== step) {
        stop()
        current = {
          step,
          bar: process.stderr.isTTY ? new SingleBar({ format: `${step} {bar} {percentage}%` }) : undefined,
        }
        if (current.bar) current.bar.start(1, 0)
        else remark(`${step}…`)
      }
      current.bar?.update(total ? done / total : 1)
    },
    stop,
  }
}
