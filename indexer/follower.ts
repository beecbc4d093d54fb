import { messageOf } from '../toolcall/fault.js'

const FIRST_RETRY_MS = 2000
const LAST_RETRY_MS = 600_000

/** Runs a job in the background when asked, one run at a time, and again with growing pauses while it fails. */
export class Follower {
  /** Why the last run failed. */
  problem?: string
  #timer?: NodeJS.Timeout
  #dueAt = Infinity
  #failures = 0
  #failedAt = 0
  #running?: Promise<void>
  #again?: number
  #hold = new AbortController()

  constructor(
    private readonly job: (signal: AbortSignal) => Promise<void>,
    private readonly onSettled: (problem?: string) => void,
  ) {}

  get isRunning(): boolean {
    return this.#running !== undefined
  }

  /** Asks for a run within this time. After a failure it is never sooner than the first retry. */
  schedule(withinMs: number): void {
    if (this.#running || this.#hold.signal.aborted) {
      this.#again = Math.min(this.#again ?? Infinity, withinMs)
      return
    }
    const dueAt = Math.max(Date.now() + withinMs, this.#failedAt + FIRST_RETRY_MS)
    if (dueAt >= this.#dueAt) return
    this.#clearTimer()
    this.#dueAt = dueAt
    this.#timer = setTimeout(() => {
      this.#clearTimer()
      this.#running = this.#run()
    }, dueAt - Date.now())
  }

  #clearTimer(): void {
    clearTimeout(this.#timer)
    this.#dueAt = Infinity
  }

  async #run(): Promise<void> {
    const { signal } = this.#hold
    const problem = await this.job(signal).then(() => undefined, messageOf)
    this.#running = undefined
    if (signal.aborted) return
    this.problem = problem
    this.#failures = problem ? this.#failures + 1 : 0
    this.#failedAt = problem ? Date.now() : 0
    const again = problem ? Math.min(FIRST_RETRY_MS * 2 ** (this.#failures - 1), LAST_RETRY_MS) : this.#again
    this.#again = undefined
    if (again !== undefined) this.schedule(again)
    this.onSettled(problem)
  }

  /** Ends the current run at its next step, and starts none until `resume`. */
  async hold(): Promise<void> {
    this.#hold.abort()
    this.#clearTimer()
    await this.#running
  }

  resume(): void {
    this.#hold = new AbortController()
    this.schedule(0)
  }
}
