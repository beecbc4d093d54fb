import { orElse } from '../../platform/or-else.js'
import type { ToolUse } from '../../toolcall/parameters.js'
import { list, text } from '../fields.js'
import { patchUses } from '../patch.js'
import { pathFrom, type Result } from '../payload.js'
import { shellUse, toldResult } from './calls.js'

// Most of Codex's models call tools from JavaScript. A call that ran gets a transcript item of its own. One that was
// blocked, failed in the sandbox, or was a patch that did not fit, is known only from the script and what it printed.

const QUOTED = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`
const PATCH = new RegExp(`(?="\\*\\*\\* Begin Patch)${QUOTED}|\`\\*\\*\\* Begin Patch[^\`\\\\]*\``, 'g')
const SCRIPT_ERROR = 'Script error:\n'

const decoded = (literal: string | undefined): string | undefined =>
  orElse(undefined, () => (literal?.startsWith('`') ? literal.slice(1, -1) : text(JSON.parse(literal ?? ''))))

const argument = (source: string, name: string) =>
  decoded(new RegExp(`\\b${name}"?\\s*:\\s*(${QUOTED})\\s*[,}]`).exec(source)?.[1])

/** The call that a script makes, where it makes only one and spells it out. */
export function soleCallOf(source: string, cwd?: string): { uses: ToolUse[]; cwd?: string } | undefined {
  const [call, ...others] = source.match(/\btools\.\w+\(/g) ?? []
  if (others.length > 0) return undefined
  const patches = source.match(PATCH) ?? []
  if (call === 'tools.apply_patch(' && patches.length === 1) {
    return { uses: patchUses(decoded(patches[0]) ?? '', cwd), cwd }
  }
  const command = call === 'tools.exec_command(' && argument(source, 'cmd')
  const workdir = argument(source, 'workdir')
  return command ? { uses: [shellUse(command)], cwd: workdir ? pathFrom(cwd, workdir) : cwd } : undefined
}

/** That call's result, if the script's output says that it went wrong. */
export function faultIn(output: unknown): Result | undefined {
  const printed = text(list(output).at(-1)?.text) ?? ''
  const isError = printed.startsWith(SCRIPT_ERROR)
  if (!isError && !printed.startsWith('{"chunk_id"')) return undefined
  const result = toldResult(isError ? printed.slice(SCRIPT_ERROR.length) : printed)
  return result.outcome === 'UNKNOWN' || result.outcome === 'SUCCESS' ? undefined : result
}
