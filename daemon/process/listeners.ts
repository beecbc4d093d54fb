import { once } from 'node:events'
import { createServer, type RequestListener, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { codeOf, Fault, messageOf } from '../../toolcall/fault.js'

/** Node's five seconds would close a connection under many a client that pauses between requests. */
const KEEP_ALIVE_MS = 300_000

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
