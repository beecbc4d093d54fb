// Reads a history and labels each call by fixed patterns. They are the yardstick, and so share nothing with observer/.

import { readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { gunzipSync } from 'node:zlib'

/** One line of a history file. */
export interface RecordedCall {
  id: string
  session: string
  agent?: string | null
  time: string
  end: string
  cwd?: string | null
  branch?: string | null
  tool: string
  input: Record<string, unknown>
  is_error: boolean
  output: string
}

export interface LabelledCall extends RecordedCall {
  /** `finding`: a check ran and reported faults. `unscored`: no hook sees it beforehand, or it is a dialogue. */
  label: 'ok' | 'finding' | 'mistake' | 'unscored'
  /** Equal for two mistakes with the same tool, error line and target. */
  signature?: string
}

export interface History {
  project: string
  calls: LabelledCall[]
}

const DIALOGUE_TOOLS = new Set(['AskUserQuestion', 'ExitPlanMode', 'EnterPlanMode'])
const NEVER_RAN = /^<tool_use_error>|^\[Request interrupted|^Answer questions\?/
const REFUSED = /^The user doesn't want/
const ONLY_VIEWS =
  /^\s*(cd \S+ *(&&|;|\n) *)?(sleep \d+ *(&&|;) *)?(cat|grep|rg|sed|head|tail|awk|gh (run|api|pr view|issue)|git (diff|show|log))\b/
const WRONG_CALL =
  /command not found|is not recognized as|unknown (flag|option|command)\b|unrecognized (subcommand|option|argument)|Missing script|no matches found: |paths are ignored by|^fatal: |^PreToolUse:|^Hook PreToolUse|^Permission (for|to) /m
/** What a shell or an option parser says of one step, in a line that may still exit 0. */
const STEP_FAILED =
  /^(\(eval\)|zsh)(:\w+)?:\d+: (no matches found|command not found|parse error|unmatched|bad |no such file|\S+ not found)|^(\/\S+\/)?bash: line \d+: .*(command not found|No such file)|^(error|ERROR): (unexpected argument|unrecognized arguments|invalid value|no such command)/m
const CHECK_FOUND_FAULTS =
  /^--- FAIL|^FAIL\b|^\(fail\) |^\s*[1-9]\d* fail(ed)?$|test result: FAILED|^FAILED \S+::|(Tests?|Test Files):?\s+[1-9]\d* failed|=+ [1-9]\d* failed|error TS\d+|^error\[E\d+\]|could not compile|\[build failed\]|^\S+\.go:\d+:\d+: |^Found [1-9]\d* errors?|✖ \d+ problems? \([1-9]|Failed to compile|Build failed/m
const CRASHED =
  /^Traceback \(most recent|^panic: |ELIFECYCLE|^npm (ERR!|error)|ERR_PNPM|ERROR task failed|^make: \*\*\*/m
const RUNS_A_CHECK =
  /(^|[;&|\n] *)(?!git |gh |ls |cat |grep |cd |find |echo )(\S+ +){0,4}?(\S*\/)?(test|lint|build|check|typecheck|tsc|vitest|jest|pytest|clippy|validate|verify|vet|eslint|biome|ruff|golangci-lint|fmt|playwright)(?![\w./])/
const ERROR_LINE =
  /error|fatal|fail|not found|no such|unknown|unrecognized|denied|cannot|could not|invalid|ignored|no matches|timed out|exceeds|block|not exist|EISDIR/i

function labelOf({ tool, input, is_error }: RecordedCall, output: string): LabelledCall['label'] {
  if (DIALOGUE_TOOLS.has(tool) || (is_error && NEVER_RAN.test(output))) return 'unscored'
  if (typeof input.command !== 'string') return is_error ? 'mistake' : 'ok'
  const command = input.command.replace(/<<[\s\S]*/, '')
  if (STEP_FAILED.test(output)) return 'mistake'
  if (!is_error && ONLY_VIEWS.test(command)) return 'ok'
  if (REFUSED.test(output) || WRONG_CALL.test(output)) return 'mistake'
  if (CHECK_FOUND_FAULTS.test(output)) return 'finding'
  if (!is_error && !CRASHED.test(output)) return 'ok'
  return RUNS_A_CHECK.test(command) || /\bgh pr checks\b/.test(command) ? 'finding' : 'mistake'
}

function signatureOf({ tool, input }: RecordedCall, output: string): string | undefined {
  const lines = output.split('\n').filter((line) => line.trim() && !/^Exit code \d+$/.test(line))
  const line =
    lines.find((one) => STEP_FAILED.test(one) || WRONG_CALL.test(one)) ?? lines.find((one) => ERROR_LINE.test(one))
  if (!line && !REFUSED.test(output)) return undefined
  const error = (line ?? 'refused')
    .replace(/ Note: your current.*/, '')
    .replace(/\d+/g, '0')
    .trim()
    .slice(0, 160)
  const path = String(input.file_path ?? input.url ?? '')
    .split(/[\\/]/)
    .slice(-2)
    .join('/')
  const [command = ''] = String(input.command ?? '')
    .replace(/^\s*cd \S+ *(&&|;|\n)\s*/, '')
    .split('\n', 1)
  return [tool, error, path, ...command.split(/\s+/).slice(0, REFUSED.test(output) ? 3 : 1)].join(' ')
}

export function labelled(call: RecordedCall): LabelledCall {
  const output = stripVTControlCharacters(call.output)
  const label = labelOf(call, output)
  return { ...call, label, signature: label === 'mistake' ? signatureOf(call, output) : undefined }
}

const SUFFIX = '.jsonl.gz'

export const projectOfFile = (file: string): string => basename(file, SUFFIX)

export function readHistory(file: string): History {
  const lines = gunzipSync(readFileSync(file)).toString().trimEnd().split('\n')
  return { project: projectOfFile(file), calls: lines.map((line) => labelled(JSON.parse(line))) }
}

/** The history files that these paths name, each a file or a folder. */
export const historyFiles = (paths: string[]): string[] =>
  paths.flatMap((path) =>
    statSync(path).isDirectory()
      ? readdirSync(path)
          .filter((name) => name.endsWith(SUFFIX))
          .sort()
          .map((name) => join(path, name))
      : [path],
  )
