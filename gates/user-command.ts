import { spawn } from 'node:child_process'
import { oneLine } from '../toolcall/quote.js'
import { redact } from '../toolcall/redact.js'
import type { Runner } from './git.js'

export interface Ending {
  passed: boolean
  /** How it ended, with the last of its output, fit for a message. */
  account: string
}

const KEPT_CHARACTERS = 20_000
const SHOWN_LINES = 20
/** Time left for the hook to answer after a command is cut off. */
const MARGIN_MS = 500
/** A server that the command started may hold its output open for good. */
const DRAIN_MS = 100

function lastLines(output: string): string {
  const lines = redact(output)
    .split('\n')
    .map((line) => oneLine(line, 200))
    .filter(Boolean)
  return lines
    .slice(-SHOWN_LINES)
    .map((line) => `\n  > ${line}`)
    .join('')
}

/** Runs one of the user's own commands through the shell. `files` follow it as arguments, never as shell text. */
export function runUserCommand(
  command: string,
  files: string[],
  cwd: string,
  { env, deadline }: Runner,
): Promise<Ending> {
  return new Promise((resolve) => {
    const script = files.length ? `${command} "$@"` : command
    const child = spawn('sh', ['-c', script, 'sh', ...files], {
      cwd,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    let output = ''
    let ending = ''
    const streams = [child.stdout, child.stderr]
    for (const stream of streams) {
      stream.setEncoding('utf8').on('data', (text) => {
        output = (output + text).slice(-KEPT_CHARACTERS)
      })
    }
    const timer = setTimeout(
      () => {
        ending = 'ran out of time'
        if (child.pid) process.kill(-child.pid, 'SIGKILL')
      },
      Math.max(0, deadline - Date.now() - MARGIN_MS),
    )
    child.on('error', ({ message }) => {
      ending = `could not start (${message})`
    })
    child.on('exit', () => {
      clearTimeout(timer)
      for (const stream of streams) setTimeout(() => stream.destroy(), DRAIN_MS).unref()
    })
    child.on('close', (code, signal) => {
      clearTimeout(timer)
      resolve({
        passed: code === 0,
        account: `${ending || `ended with ${signal ?? `exit code ${code}`}`}.${lastLines(output)}\n`,
      })
    })
  })
}
