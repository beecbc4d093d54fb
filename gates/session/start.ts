import { type Places, placesOf } from '../../commands/places.js'
import type { Said } from '../../session/state.js'
import type { Call } from '../../toolcall/call.js'
import type { HookEnv, HookEventOf, Reply } from '../../toolcall/hook-event.js'
import type { Instruction } from '../../toolcall/instruction.js'
import { oneLine } from '../../toolcall/quote.js'
import type { Disk, GateSurroundings, Views } from '../gate.js'
import { runInit } from '../session-init.js'
import { isOn } from '../verdicts.js'
import { BUILT_IN_GOVERNANCE, splitFrontMatter } from './governance-text.js'

/** Claude Code cuts context down to a preview above 10,000 characters, and the briefing needs 2,000 of them. */
const BUDGET = { governance: 4000, instructions: 1500, helpers: 2000 }

function fitted(lines: string[], budget: number, whereTheRestIs: string): string {
  const text = lines.join('\n')
  return text.length <= budget
    ? text
    : `${text.slice(0, budget).replace(/\n.*$/, '')}\n(The rest is ${whereTheRestIs}.)`
}

function reminders(instructions: Instruction[]): string {
  const lines = instructions.map(({ persistence, text }) => `- (${persistence}) ${oneLine(text, 300)}`)
  return lines.length
    ? fitted(['Standing instructions from the user:', ...lines], BUDGET.instructions, 'in `advisor rules list`')
    : ''
}

async function helperList({ root }: Places, env: HookEnv, disk: Disk): Promise<string> {
  // Loaded only here, as it brings a YAML parser that no tool call needs.
  const { installedHelpers } = await import('./helpers.js')
  const helpers = installedHelpers({ root, env }, disk)
  const room = Math.max(40, Math.floor(BUDGET.helpers / (helpers.length + 1)) - 40)
  const lines = helpers.map(
    ({ kind, name, description }) => `- ${oneLine(name, 64)} (${kind}): ${oneLine(description, room)}`,
  )
  const rule = 'Before acting on a task, look for a skill or subagent that fits it, and use it.'
  return fitted([rule, ...lines], BUDGET.helpers, 'in the skills and agents folders')
}

/** The project's rules, the standing instructions and the installed skills and subagents. */
export async function governanceText(
  place: Pick<Call, 'project' | 'cwd' | 'root' | 'timestamp'>,
  surroundings: Pick<GateSurroundings & Views, 'loaded' | 'env' | 'disk' | 'rulesFor'>,
): Promise<string> {
  const { loaded, env, disk, rulesFor } = surroundings
  const body = splitFrontMatter(loaded.project?.governance ?? '').body || BUILT_IN_GOVERNANCE
  const parts = [
    fitted([body], BUDGET.governance, `in ${loaded.settings.governance.file}`),
    reminders(rulesFor(place, loaded)),
    await helperList(placesOf(place, env), env, disk),
  ]
  return parts.filter(Boolean).join('\n\n')
}

/** Runs what a session must start with, and gives what it is to be told. */
export async function governSessionStart(
  event: HookEventOf<'session-start'>,
  surroundings: GateSurroundings & Views,
): Promise<(Reply & { said?: Said }) | 'needs-client'> {
  const { loaded, env, sessionProject, disk } = surroundings
  const { gates, governance } = loaded.settings
  // A session can be compacted in a subfolder of a project that has no git to name its top.
  const cwd = sessionProject?.loaded === loaded ? sessionProject.root : event.cwd
  const start = disk.placeCall({ tool: 'SessionStart', parameters: {}, cwd, session_id: event.session_id })
  const places = placesOf(start, env)

  const init = isOn(gates['session-init']) ? await runInit(start, places.root, surroundings) : {}
  if (init === 'needs-client' || !governance.enabled) return init
  return { ...init, context: (init.context ? `${init.context}\n` : '') + (await governanceText(start, surroundings)) }
}
