// The Node hook client. It is built as one small CommonJS file, because start-up is nearly all of its cost.
import { writeSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { homeFor, socketFor } from '../../settings/home.js'
import { MAX_BODY_BYTES } from '../../toolcall/limits.js'
import { daemonWaitMs, frame, type Handover, NEEDS_CLIENT_STATUS, PACKAGE_VARIABLE } from '../protocol.js'

/** Filled in by the build from `variables.ts`, which is too heavy to load here. */
declare const FORWARDED_VARIABLES: string[]

const STDIN_WAIT_MS = 2000

/** Stops reading past the limit, and gives up on a stdin that is never closed. */
function readStdin(): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  return new Promise<unknown>((resolve) => {
    const timer = setTimeout(resolve, STDIN_WAIT_MS)
    process.stdin.on('end', resolve).on('error', resolve)
    process.stdin.on('data', (chunk: Buffer) => {
      timer.refresh()
      chunks.push(chunk)
      size += chunk.length
      if (size > MAX_BODY_BYTES) resolve(process.stdin.pause())
    })
  }).then(() => Buffer.concat(chunks))
}

/** HTTP/1.0 by hand: loading `node:http` would take as long again as all the rest. */
function askDaemon(payload: Buffer): Promise<{ reply: string } | Handover> {
  const body = frame(FORWARDED_VARIABLES, { ...process.env, [PACKAGE_VARIABLE]: join(__dirname, '..') }, payload)
  const chunks: Buffer[] = []
  return new Promise((resolve) => {
    const socket = connect(socketFor(homeFor(process.env)))
    // Closed, so that a daemon that wakes up finds that its answer was not delivered.
    setTimeout(() => resolve(socket.destroy() && 'silent-daemon'), daemonWaitMs())
    socket.write(`POST /hook HTTP/1.0\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n`)
    socket.write(body)
    socket.on('data', (chunk) => chunks.push(chunk))
    socket.on('error', () => resolve('no-daemon'))
    socket.on('end', () => {
      const response = Buffer.concat(chunks).toString()
      const status = Number(response.slice(9, 12))
      if (status === 200) resolve({ reply: response.slice(response.indexOf('\r\n\r\n') + 4) })
      else resolve(status === NEEDS_CLIENT_STATUS ? 'needs-client' : 'no-daemon')
    })
  })
}

const print = (reply: string) =>
  new Promise<boolean>((resolve) => process.stdout.on('error', () => {}).write(reply, (error) => resolve(!error)))

async function answer(): Promise<unknown> {
  const payload = await readStdin()
  if (process.env.ADVISOR_DISABLE === '1' || !payload.length) return
  // The shell client passes on that it has already waited for the daemon.
  const waited = process.argv.includes('--silent-daemon')
  const outcome = waited ? 'silent-daemon' : payload.length > MAX_BODY_BYTES ? 'needs-client' : await askDaemon(payload)
  if (typeof outcome !== 'string') return outcome.reply && print(outcome.reply)
  const slowPath: typeof import('./slow-path.js') = await import(pathToFileURL(join(__dirname, 'slow-path.js')).href)
  return slowPath.answerAlone(payload, outcome, print)
}

answer()
  .catch((error) => writeSync(2, `advisor: the hook failed (${error?.message}). Run \`advisor doctor\`.\n`))
  .finally(() => process.exit(0))
