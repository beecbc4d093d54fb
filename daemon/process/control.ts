/** What routes may ask of the process that they run in. */
export interface Control {
  port(): number | null
  /** The token's SHA-256. It also signs the dashboard's passes. */
  token(): string
  /** Opens the loopback port, if it is not open yet, and keeps the daemon up. */
  listen(wanted: { port?: number; token?: string }): Promise<number>
  /** With `successor`, the next daemon opens the same port. */
  stop(options: { successor: boolean }): void
}
