import type { Proposal } from './call.js'

export type ToolUse = Pick<Proposal, 'tool' | 'parameters'>

const EDITING_TOOLS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit'])

/** Parameters that describe or schedule a call without changing what it does. */
const INCIDENTAL = new Set(['description', 'timeout', 'run_in_background'])

export const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

export const isEdit = ({ tool }: ToolUse): boolean => EDITING_TOOLS.has(tool)

export const isShellTool = (tool: string): boolean => tool === 'Bash' || tool === 'PowerShell'

/** The command line of a shell call. */
export const commandOf = ({ tool, parameters }: ToolUse): string | undefined =>
  isShellTool(tool) ? textOf(parameters.command) : undefined

/** The file that a call reads or changes. */
export const fileOf = ({ parameters }: ToolUse): string | undefined =>
  textOf(parameters.file_path) ?? textOf(parameters.notebook_path) ?? textOf(parameters.file)

/** Equal for two calls that do the same thing, whatever the order of their parameters. */
export function identityOf(use: ToolUse): string {
  const incidental = (name: string) => commandOf(use) !== undefined && INCIDENTAL.has(name)
  const names = Object.keys(use.parameters).filter((name) => !incidental(name))
  return JSON.stringify([use.tool, ...names.sort().map((name) => [name, use.parameters[name]])])
}

/** The call as a person would name it: its command, or its tool and target. */
export const summaryOf = (use: ToolUse): string =>
  commandOf(use) ?? `${use.tool} ${fileOf(use) ?? JSON.stringify(use.parameters)}`
