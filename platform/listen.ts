// The daemon's end of `channel.ts`.
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, type Server } from 'node:net'
import { expectKey, type PipeKeys } from './channel.js'
import { dirname } from './path.js'
import { IS_WINDOWS } from './system.js'

const KEY_WAIT_MS = 10_000

const randomKey = () => randomBytes(16).toString('hex')

/** Hands `server` the connections that have shown their key, and gives the server that listens. */
export async function listenOnPipe(file: string, server: Server, pipe: string): Promise<Server> {
  const keys: PipeKeys = { pipe, clientKey: randomKey(), daemonKey: randomKey() }
  const door = createServer((socket) => {
    const timer = setTimeout(() => socket.destroy(), KEY_WAIT_MS)
    expectKey(socket, keys.clientKey)
      .then(() => {
        socket.write(keys.daemonKey)
        server.emit('connection', socket)
      })
      .catch(() => {})
      .finally(() => clearTimeout(timer))
  })
  await once(door.listen(pipe), 'listening')
  writeFileSync(file, JSON.stringify(keys), { mode: 0o600 })
  return door
}

/** Only the holder of the daemon's lock may call this, since it replaces whatever is at the path. */
export async function listenPrivately(path: string, server: Server): Promise<Server> {
  if (IS_WINDOWS) return listenOnPipe(path, server, `\\\\.\\pipe\\advisor-${randomKey()}`)
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  rmSync(path, { force: true })
  await once(server.listen(path), 'listening')
  return server
}
