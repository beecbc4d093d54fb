import { getProxyForUrl } from 'proxy-from-env'
import { SocksClient } from 'socks'
import { Agent, buildConnector, fetch, Pool, ProxyAgent } from 'undici'
import { messageOf } from '../toolcall/fault.js'

const TIMEOUTS = { headersTimeout: 60_000, bodyTimeout: 60_000 }

export type Progress = (received: number, total: number) => void

/** By `HTTPS_PROXY`, `NO_PROXY` and the like. As for curl, a bare `proxy:3128` speaks plain HTTP. */
function proxyFor(url: string): string {
  const proxy = getProxyForUrl(url)
  return Object.values(process.env).includes(proxy) ? proxy : proxy.replace(/^https:/, 'http:')
}

/** Connects through `socks5://user:password@host:1080`. The proxy looks the name up, as it may be the only one that can. */
function throughSocks(address: string): buildConnector.connector {
  const { protocol, hostname, port, username, password } = new URL(address)
  const proxy = {
    type: protocol.startsWith('socks4') ? 4 : 5,
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port) || 1080,
    userId: decodeURIComponent(username),
    password: decodeURIComponent(password),
  } as const
  return (options, done) => {
    const isSecure = options.protocol === 'https:'
    const destination = { host: options.hostname, port: Number(options.port) || (isSecure ? 443 : 80) }
    SocksClient.createConnection({ proxy, command: 'connect', destination }).then(
      ({ socket }) => (isSecure ? buildConnector({})({ ...options, httpSocket: socket }, done) : done(null, socket)),
      (error) => done(error, null),
    )
  }
}

const rootCause = (error: unknown): string =>
  error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error)

/** A file's bytes. Node's own `fetch` would ignore the proxy variables. */
export async function download(url: string, onProgress?: Progress): Promise<Buffer> {
  // Chosen for each host, since the hub redirects to another.
  const dispatcher = new Agent({
    factory(origin) {
      const uri = proxyFor(String(origin))
      if (uri.startsWith('socks')) return new Pool(origin, { ...TIMEOUTS, connect: throughSocks(uri) })
      return uri ? new ProxyAgent({ uri, proxyTunnel: false, ...TIMEOUTS }) : new Pool(origin, TIMEOUTS)
    },
  })
  try {
    const { ok, status, headers, body } = await fetch(url, { dispatcher })
    if (!ok || !body) throw new Error(`HTTP ${status}`)
    const chunks: Uint8Array[] = []
    let received = 0
    for await (const chunk of body) {
      chunks.push(chunk)
      received += chunk.length
      onProgress?.(received, Number(headers.get('content-length')) || received)
    }
    return Buffer.concat(chunks)
  } catch (error) {
    // Without the proxy's user and password.
    const proxy = proxyFor(url).replace(/^.*(@|\/\/)/, '')
    throw new Error(`${rootCause(error)}${proxy && `, through the proxy ${proxy}`}`)
  } finally {
    await dispatcher.destroy()
  }
}
