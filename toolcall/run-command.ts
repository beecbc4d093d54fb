import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { existsSync } from 'node:fs'
import { endTree, spawnShell } from '../platform/processes.js'
import { codeOf } from './fault.js'

const MAX_OUTPUT = 1_000_000
/** A command may leave a background child that keeps its pipes open. */
const DRAIN_MS = 100

export interface Finished {
  /** Missing when it did not exit by itself; `failure` then says what happened. */
  exitCode?: number
  failure?: string
  stdout: string
  stderr: string
}

/** Runs one of the user's own commands in a shell. At the timeout it is killed, with all that it started. */
export function runCommand(
  command: string,
  options: { input?: string; cwd?: string; timeoutMs: number },
): Promise<Finished> {
  const output = { stdout: '', stderr: '' }
  if (options.timeoutMs <= 0) return Promise.resolve({ ...output, failure: 'had no time left to run' })
  const cwd = options.cwd && existsSync(options.cwd) ? options.cwd : undefined
  let child: ChildProcessWithoutNullStreams
  try {
    child = spawnShell(command, cwd)
  } catch (error) {
    // Some failures are thrown, not emitted, and would take the gates' answers down with the hook.
    return Promise.resolve({ ...output, failure: `could not start (${codeOf(error)})` })
  }
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      if (output[name].length < MAX_OUTPUT) output[name] += text
    })
  }
  // A command need not read its input.
  child.stdin.on('error', () => {}).end(options.input)

  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      resolve({ ...output, failure: `timed out after ${Number((options.timeoutMs / 1000).toFixed(1))} s` })
      endTree(child)
    }, options.timeoutMs)
    child.on('error', (error) => {
      clearTimeout(timer)
      resolve({ ...output, failure: `could not start (${error.message})` })
    })
    child.on('exit', (exitCode, signal) => {
      clearTimeout(timer)
      const finish = () =>
        resolve(exitCode === null ? { ...output, failure: `was killed by ${signal}` } : { ...output, exitCode })
      child.on('close', finish)
      setTimeout(finish, DRAIN_MS).unref()
    })
  })
}
