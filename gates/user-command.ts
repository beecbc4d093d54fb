import { shellWord } from '../platform/processes.js'
import { redact } from '../secrets/redact.js'
import { oneLine } from '../toolcall/quote.js'
import type { Views } from './gate.js'

export interface Ending {
  passed: boolean
  /** How it ended, with the last of its output, fit for a message. */
  account: string
}

const READ_CHARACTERS = 20_000
const SHOWN_LINES = 15

function lastLines(output: string): string[] {
  const lines = redact(output.slice(-READ_CHARACTERS)).split('\n')
  return lines
    .map((line) => oneLine(line, 200))
    .filter(Boolean)
    .slice(-SHOWN_LINES)
}

/** A file's name as one word to a shell, and no option to a program. */
const asWord = (file: string): string => shellWord(file.replace(/^-/, './-'))

/** Runs one of the user's own commands. `files` follow it as arguments, never as shell text. */
export async function runUserCommand(command: string, files: string[], cwd: string, { run }: Views): Promise<Ending> {
  const line = [command, ...files.map(asWord)].join(' ')
  const { exitCode, failure, stdout, stderr } = await run(line, { cwd })
  const output = [...lastLines(stdout), ...lastLines(stderr)].map((text) => `  > ${text}\n`).join('')
  return {
    passed: exitCode === 0,
    account: `${failure ?? (exitCode ? `failed with exit code ${exitCode}` : 'passed')}.\n${output}`,
  }
}
