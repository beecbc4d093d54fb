import { type ChildProcess, execFile } from 'node:child_process'
import { distFile } from '../../settings/package.js'
import { oneLine } from '../../toolcall/quote.js'
import type { Daemon } from '../state/daemon.js'

const TICK_MS = 2000
const MINUTE_MS = 60_000
const MAX_SYNC_MS = 15 * MINUTE_MS

/** Runs `advisor sync` as a child at the user's interval, so that neither LanceDB nor the network is in this process. */
export function scheduleSync(daemon: Daemon): void {
  let child: ChildProcess | undefined
  let lastRun = -Infinity
  let lastUse = Date.now()
  let lastProblem = ''

  function run(): void {
    const options = { timeout: MAX_SYNC_MS, killSignal: 'SIGKILL', windowsHide: true } as const
    lastRun = Date.now()
    child = execFile(process.execPath, [distFile('cli.js'), 'sync', '--background'], options, (error, _, stderr) => {
      const problem = error ? oneLine(stderr, 1000) || 'it was ended' : ''
      if (problem && problem !== lastProblem) daemon.log(`Team sync failed: ${problem}`)
      lastProblem = problem
      child = undefined
    })
  }

  function tick(): void {
    const { team, daemon: lifetime } = daemon.settings()
    // A sync is a request like any other, and would keep an unused daemon up for ever.
    const inUse = Date.now() - lastUse < lifetime.idleMinutes * MINUTE_MS
    if (!child && inUse && team.store && Date.now() - lastRun >= (team.syncMinutes ?? Number.NaN) * MINUTE_MS) run()
  }

  const timer = setInterval(() => daemon.guarded('Team sync', tick), TICK_MS).unref()
  daemon.on('record', (record) => {
    if (record.type !== 'observation' || !record.data.origin) lastUse = Date.now()
    if (record.type === 'forgotten') lastRun = -Infinity
  })
  daemon.on('stop', () => {
    clearInterval(timer)
    child?.kill('SIGKILL')
  })
}
