// Who made or last changed a file is told by its times and the journal, so no list of files has to be kept.

import type { Access } from '../../commands/accesses.js'
import { type ReadCall, readCall } from '../../commands/call.js'
import { runsTests } from '../../commands/checks.js'
import { isInside } from '../../commands/places.js'
import { onlyViews } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { REPORT_DELAY_MS } from '../../session/state.js'
import { baseName } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import type { GateInput } from '../gate.js'

/** The kernel stamps files from a coarse clock, which can be this far behind. */
const CLOCK_SLACK_MS = 10
const LONGEST_CALL_MS = 30 * 60_000
const RAN = ['SUCCESS', 'FAILURE', 'UNKNOWN', 'ROLLED_BACK']

export interface PastCall extends ReadCall {
  call: Observation
}

const pastCalls = new WeakMap<Observation, PastCall>()

function pastCallOf(call: Observation, { env }: GateInput): PastCall {
  const past = pastCalls.get(call) ?? { ...readCall(call, env), call }
  pastCalls.set(call, past)
  return past
}

/** The calls on this machine that ended in the half hour after a time. */
export const callsAfter = (time: number, input: GateInput): PastCall[] =>
  (input.callsBetween?.(Math.floor(time), time + LONGEST_CALL_MS) ?? [])
    .filter(({ origin, outcome, timestamp }) => !origin && RAN.includes(outcome) && Date.parse(timestamp) + 1 > time)
    .map((call) => pastCallOf(call, input))

function wasRunningAt(time: number, call: Observation, { session }: GateInput): boolean {
  const end = Date.parse(call.timestamp)
  const [start = end - (call.duration_ms ?? 0) - REPORT_DELAY_MS] = session.ran.find((span) => span[1] === end) ?? []
  return start - CLOCK_SLACK_MS <= time
}

const writesOf = (path: string, { accesses }: PastCall): Access[] =>
  accesses.filter((access) => access.kind === 'write' && access.path === path && !access.command?.remote)

/** A generator, a formatter or a browser's screenshot tool writes files that no parameter names. */
function mayHaveWritten(path: string, { call, commands, places }: PastCall, isNew: boolean): boolean {
  // A change to an old file during a test run is taken for the person's. A new file may be the tests'.
  const onlyTests = (command: ShellCommand) => !isNew && runsTests(command)
  const mayWrite = commands.some((command) => !onlyViews(command) && !onlyTests(command.launcher ?? command))
  const name = baseName(path)
  const isNear = isInside(path, places.root) || JSON.stringify(call.parameters).includes(name)
  return (mayWrite || call.tool.startsWith('mcp__')) && isNear
}

/** Nobody has changed the file since some call of an agent's did, in whichever session. */
export function isAsAgentLeftIt(path: string, input: GateInput): boolean {
  const stats = input.disk.linkStats(path)
  if (!stats) return false
  const { mtimeMs, ctimeMs, birthtimeMs } = stats
  const namesIt = (past: PastCall) => past.call.outcome !== 'FAILURE' && writesOf(path, past).length > 0
  return (
    callsAfter(mtimeMs, input).some(
      (past) =>
        namesIt(past) ||
        (wasRunningAt(mtimeMs, past.call, input) &&
          mayHaveWritten(path, past, wasRunningAt(birthtimeMs, past.call, input))),
    ) ||
    // A moved file keeps the time of its content.
    (ctimeMs !== mtimeMs && callsAfter(ctimeMs, input).some(namesIt))
  )
}

/** The call that made the file or wrote all of it, if an agent's did. */
export function makerOf(path: string, input: GateInput): Observation | undefined {
  const stats = input.disk.linkStats(path)
  if (!stats) return undefined
  const { mtimeMs, birthtimeMs } = stats
  const writesWhole = (past: PastCall) =>
    past.call.outcome === 'SUCCESS' && writesOf(path, past).some(({ replaces, moved }) => replaces && !moved)
  // An edit by way of a temporary file also resets the birth time, so a call that names the path must write all of it.
  const gaveBirth = (past: PastCall) =>
    wasRunningAt(birthtimeMs, past.call, input) &&
    (writesOf(path, past).length ? writesWhole(past) : mayHaveWritten(path, past, true))
  return (callsAfter(birthtimeMs, input).find(gaveBirth) ?? callsAfter(mtimeMs, input).find(writesWhole))?.call
}

/** An agent made the file, and no person has added to it. */
export const isAgentsOwn = (path: string, input: GateInput): boolean =>
  makerOf(path, input) !== undefined && isAsAgentLeftIt(path, input)
