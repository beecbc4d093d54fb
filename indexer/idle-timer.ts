const RETRY_MS = 2000

/** Runs a job once nothing has happened for a while, and again every two seconds until the job says that it is done. */
export class IdleTimer {
  #timer?: NodeJS.Timeout

  constructor(
    private readonly idleMs: number,
    private readonly job: () => Promise<boolean>,
  ) {}

  /** Something has happened. */
  restart(delayMs = this.idleMs): void {
    clearTimeout(this.#timer)
    const timer = setTimeout(async () => {
      if (!(await this.job()) && this.#timer === timer) this.restart(RETRY_MS)
    }, delayMs)
    this.#timer = timer
  }

  stop(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
  }
}
