import { once } from 'node:events'
import { mkdirSync, rmSync } from 'node:fs'
import { createServer, type RequestListener, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname } from 'node:path'
import { codeOf, Fault, messageOf } from '../../toolcall/fault.js'

/** Node's five seconds would close a connection under many a client that pauses between requests. */
const KEEP_ALIVE_MS = 300_000

/** Only the holder of the lock may call this, since it removes whatever is in the socket's place. */
export async function listenOnSocket(path: string, listener: RequestListener): Promise<Server> {
  if (process.platform !== 'win32') {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    rmSync(path, { force: true })
  }
  const server = createServer(listener).listen(path)
  await once(server, 'listening')
  return server
}

export async function listenOnPort(port: number, listener: RequestListener): Promise<{ server: Server; port: number }> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener).listen(port, '127.0.0.1')
  await once(server, 'listening').catch((error) => {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`
    throw new Fault(
      'port_busy',
      `Port ${port} ${cause}. Set ADVISOR_PORT to another, or to 0 for any free one. Hooks do not need it.`,
      409,
    )
  })
  return { server, port: (server.address() as AddressInfo).port }
}
