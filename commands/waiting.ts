import { commandOf, fileOf, isEdit, type ToolUse } from '../toolcall/parameters.js'
import { commandsOf } from './parse.js'
import { hasTrait } from './programs.js'

/** They pause, or ask after something that changes by itself. */
const WAITS =
  /^(sleep|wait|watch|timeout|Start-Sleep|ps|pgrep|lsof|ss|netstat|nc|ping|jobs|tail|tmux|screen|ssh|aws|az|gcloud|systemctl|journalctl|squeue|nvidia-smi|adb|xdotool|osascript|advisor)$/
const GROWS = /\.(log|output|out|pid|lock|done)\b|\/(te?mp|logs?|tasks)\//

/** Whether a call may be waiting for a job, so that the same answer again is no sign of a loop. */
export function onlyWaits(use: ToolUse): boolean {
  const command = commandOf(use)
  if (command === undefined) {
    // An MCP tool may say "ok" each time that it turns a page.
    return (
      !isEdit(use) && (!/^(Read|Grep|Glob)$/.test(use.tool) || GROWS.test(fileOf(use) ?? String(use.parameters.path)))
    )
  }
  const asksElsewhere = (program: string) =>
    program !== 'git' &&
    (['forge', 'downloads', 'containers', 'kubernetes'] as const).some((trait) => hasTrait(program, trait))
  return commandsOf(use).some(
    ({ program, joiner, args }) =>
      joiner !== '|' &&
      (WAITS.test(program) ||
        asksElsewhere(program) ||
        args.some(({ value }) => GROWS.test(value) || value === 'fetch')),
  )
}

/** `npm run build > log 2>&1 &` */
export const startsJob = (use: ToolUse): boolean => /(?<![&>|])&[ \t]*(?:\n|$|echo|disown)/.test(commandOf(use) ?? '')
