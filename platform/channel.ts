// The daemon's private channel: a Unix socket, or on Windows a named pipe that is described by a file in its place.
// The hook client loads this on every call, so it imports no library.
import { lstatSync, readFileSync } from 'node:fs'
import { Socket } from 'node:net'
import { join } from './path.js'
import { IS_WINDOWS } from './system.js'

/** macOS allows 104 bytes for the path of a socket, Linux 108. */
const MAX_SOCKET_PATH = 100

export const SOCKET_NAME = 'daemon.sock'

/** FNV-1a, which needs no `node:crypto`. */
function shortName(text: string): string {
  let hash = 0xcbf29ce484222325n
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return `advisor-${hash.toString(16)}`
}

export function socketFor(home: string): string {
  const beside = join(home, SOCKET_NAME)
  if (IS_WINDOWS || Buffer.byteLength(beside) <= MAX_SOCKET_PATH) return beside
  // Not TMPDIR, which differs between the processes that have to agree on this path.
  const user = process.getuid?.()
  const folder = `/tmp/${shortName(home)}-${user}`
  // Whoever else made that folder would be sent every call.
  const owner = lstatSync(folder, { throwIfNoEntry: false })?.uid ?? user
  return owner === user ? join(folder, SOCKET_NAME) : beside
}

/**
 * Any user can list named pipes, and take the name of one whose daemon has died. So each side first proves that it can
 * read the owner's file. All three values are new at each start.
 */
export interface PipeKeys {
  pipe: string
  clientKey: string
  daemonKey: string
}

/** Settles once the other side has sent exactly this key. Anything else ends the connection. */
export const expectKey = (socket: Socket, key: string): Promise<Socket> =>
  new Promise((resolve, reject) => {
    let received = ''
    function take(chunk: Buffer) {
      received += chunk.toString('latin1')
      if (received.length < key.length) return
      socket.off('data', take)
      if (received === key) resolve(socket)
      else socket.destroy()
    }
    socket.on('data', take).on('error', reject)
    socket.once('close', () => reject(new Error("the other end of the pipe is not advisor's")))
  })

const connectToSocket = (path: string, signal?: AbortSignal): Promise<Socket> =>
  new Promise((resolve, reject) => {
    const socket = new Socket({ signal })
    socket.on('error', reject).connect(path, () => resolve(socket))
  })

export async function connectToPipe(file: string, signal?: AbortSignal): Promise<Socket> {
  const { pipe, clientKey, daemonKey }: PipeKeys = JSON.parse(readFileSync(file, 'utf8'))
  const socket = await connectToSocket(pipe, signal)
  socket.write(clientKey)
  return expectKey(socket, daemonKey)
}

export const connectToDaemon = IS_WINDOWS ? connectToPipe : connectToSocket
