import { homedir } from 'node:os'
import { isAbsolute } from 'node:path'
import { stopsCalls } from '../../../rules/checks/check.js'
import { onTrial, type Tried, trialOf } from '../../../rules/proposals/trial.js'
import { checksOf } from '../../../rules/wording/read.js'
import { paced } from '../../../store/pace.js'
import { selectRows } from '../../../store/select.js'
import type { Instruction } from '../../../toolcall/instruction.js'
import type { Daemon } from '../../state/daemon.js'

/** A few seconds' work. */
const MAX_TRIED_CALLS = 50_000

/** A project that is a plain folder takes in those below it, which are stored under other names. */
const isFolder = (project: string) => isAbsolute(project) && !project.endsWith('.git')

/** Tries rules on the `latest` of the stored calls. One without a check is held against none. */
export async function tryRules(
  { store }: Daemon,
  rules: Instruction[],
  { latest = MAX_TRIED_CALLS, signal }: { latest?: number; signal?: AbortSignal } = {},
): Promise<Tried[]> {
  const tried = rules.map(onTrial)
  const checked = tried.filter(({ instruction }) => checksOf(instruction).some(stopsCalls))
  if (!checked.length) return tried
  const [first, ...others] = new Set(checked.map(({ instruction }) => instruction.project))
  const project = others.length || isFolder(first ?? '') ? undefined : first
  const { at } = store.catalog.columns
  const rows = selectRows(store.catalog, { type: 'observation', project }).sort((a, b) => (at[a] ?? 0) - (at[b] ?? 0))
  const tryCall = trialOf(checked, { HOME: homedir() })
  const tryRow = (row: number) => {
    const call = store.observationAt(row)
    if (call) tryCall(call)
  }
  await paced(rows.slice(-latest), tryRow, signal)
  return tried
}
