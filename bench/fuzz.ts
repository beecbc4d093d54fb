// Random lines through the gates, the advisor and the redactor, then how their time grows with a line's length.
// npm run bench -- fuzz [RUNS]. Commands are only read, never run.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { assess, emptyLearnedState } from '../advisor/index.js'
import { runGates } from '../gates/run.js'
import { observe } from '../observer/observe.js'
import { redact } from '../secrets/redact.js'
import { reduce } from '../session/reduce.js'
import { NEW_SESSION } from '../session/state.js'
import { loadSettings } from '../settings/load.js'
import { pathsFor } from '../settings/paths.js'
import { shellLines } from '../tests/support/shell-lines.js'
import { placeCall } from '../toolcall/project.js'
import { machine, round } from './support/measure.js'

/** Four times the length may take this many times as long. A square would be 16. */
const MAX_GROWTH = 8
const TOO_QUICK_TO_TELL_MS = 40
const UNITS = [
  'cat a | ',
  'a && ',
  'echo $A; ',
  'git add a; git commit -m a; ',
  'rm a; ',
  'ls > a; ',
  'env | ',
  'a ',
  'set token ',
  '| a ',
  '"',
  'auth=(',
]

const scratch = mkdtempSync(join(tmpdir(), 'advisor-bench-'))
process.on('exit', () => rmSync(scratch, { recursive: true }))
const [paths, cwd] = [pathsFor({ ADVISOR_HOME: join(scratch, 'data') }), join(scratch, 'shop')]
mkdirSync(cwd)
const env = { HOME: scratch, PATH: process.env.PATH }
const surroundings = { loaded: loadSettings(paths), paths, env, place: 'client', contextUse: () => 0 }
const callOf = (command) => placeCall({ id: 'a', tool: 'Bash', parameters: { command }, cwd })

const READERS = {
  async gates(line) {
    const { verdicts } = await runGates(callOf(line), { ...surroundings, deadline: Date.now() + 20_000 })
    const fault = verdicts.find(({ rule }) => rule === 'fault')
    if (fault) throw new Error(fault.reason)
  },
  advisor: (line) => assess(emptyLearnedState(), callOf(line), {}),
  session: (line) =>
    reduce(NEW_SESSION, {
      type: 'finished',
      call: observe({ ...callOf(line), outcome: 'FAILURE', output: line }),
      checks: [],
    }),
  redactor: (line) => redact(line),
}

const numRuns = Number(process.argv[2] ?? 20_000)
let slowest = 0
await fc.assert(
  fc.asyncProperty(shellLines, async (line) => {
    const began = performance.now()
    for (const read of Object.values(READERS)) await read(line)
    slowest = Math.max(slowest, performance.now() - began)
  }),
  { numRuns },
)
console.log(`${machine()}\n${numRuns} random lines: no fault, and the slowest took ${round(slowest)} ms.`)

/** Each line is new, so that no cache answers. */
async function timeOf(read, unit, length) {
  const times = []
  for (const run of [1, 2]) {
    const began = performance.now()
    await read(`${unit.repeat(length / unit.length)}x${run}${Math.random()}`)
    times.push(performance.now() - began)
  }
  return Math.min(...times)
}

const rows = []
for (const unit of UNITS) {
  for (const [reader, read] of Object.entries(READERS)) {
    const length = reader === 'redactor' ? 250_000 : 5_000
    const [short, long] = [await timeOf(read, unit, length), await timeOf(read, unit, 4 * length)]
    if (long > TOO_QUICK_TO_TELL_MS)
      rows.push({ unit, reader, KB: (4 * length) / 1000, ms: round(long), growth: round(long / short) })
  }
}
console.table(rows)
process.exitCode = rows.every(({ growth }) => growth < MAX_GROWTH) ? 0 : 1
