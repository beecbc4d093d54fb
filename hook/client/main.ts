// The Node hook client. It is built as one small CommonJS file, because start-up is nearly all of its cost.
import { writeSync } from 'node:fs'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { connectToDaemon, socketFor } from '../../platform/channel.js'
import { printableJson } from '../../platform/system.js'
import { homeFor } from '../../settings/home.js'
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

type Outcome = { reply: string } | Handover

/** HTTP/1.0 by hand: loading `node:http` would take as long again as all the rest. */
function post(socket: Socket, body: Buffer, settle: (outcome: Outcome) => void): void {
  const chunks: Buffer[] = []
  socket.write(`POST /hook HTTP/1.0\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n`)
  socket.write(body)
  socket.on('data', (chunk) => chunks.push(chunk))
  socket.on('error', () => settle('no-daemon'))
  socket.on('end', () => {
    const response = Buffer.concat(chunks).toString()
    const status = Number(response.slice(9, 12))
    if (status === 200) settle({ reply: response.slice(response.indexOf('\r\n\r\n') + 4) })
    else settle(status === NEEDS_CLIENT_STATUS ? 'needs-client' : 'no-daemon')
  })
}

function askDaemon(payload: Buffer): Promise<Outcome> {
  process.env[PACKAGE_VARIABLE] = join(__dirname, '..')
  const body = frame(FORWARDED_VARIABLES, process.env, payload)
  const connecting = connectToDaemon(socketFor(homeFor(process.env)))
  return new Promise((resolve) => {
    let isLate = false
    connecting.then(
      (socket) => isLate || post(socket, body, resolve),
      () => resolve('no-daemon'),
    )
    setTimeout(() => {
      isLate = true
      // Closed, so that a daemon that wakes up finds that its answer was not delivered.
      connecting.then((socket) => socket.destroy()).catch(() => {})
      resolve('silent-daemon')
    }, daemonWaitMs())
  })
}

/** What is printed if there is no reply. The Windows launcher sets it for an agent that needs one. */
let lastWord = process.env.ADVISOR_EMPTY_REPLY ?? ''

function print(reply: string): Promise<boolean> {
  lastWord = ''
  process.stdout.on('error', () => {})
  return new Promise((resolve) => process.stdout.write(printableJson(reply), (error) => resolve(!error)))
}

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
  .then(() => lastWord !== '' && print(lastWord))
  .finally(() => process.exit(0))
