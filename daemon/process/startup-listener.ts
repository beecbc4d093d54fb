import type { RequestListener, ServerResponse } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { messageOf } from '../../toolcall/fault.js'
import type { Ping } from '../../toolcall/status.js'
import type { App } from '../routes/routing.js'
import type { Control } from './control.js'

/** While the store is still opening, a hook gets a 503 after this long and runs the gates itself. */
const HOOK_WAIT_MS = 300

const answer = (response: ServerResponse, status: number, body: object) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))

/** Answers pings and stops from the first moment, and holds other requests until the store is open. */
export class StartupListener {
  lastRequest = Date.now()
  #app?: App

  constructor(
    private readonly opening: Promise<App>,
    private readonly ping: Ping,
    private readonly stop: Control['stop'],
  ) {
    opening.then(
      (app) => {
        this.#app = app
      },
      () => {},
    )
  }

  listener(trusted: boolean): RequestListener {
    const route = getRequestListener((request, { outgoing }) => this.#app?.fetch(request, { trusted, outgoing }))
    return (request, response) => {
      const { url = '', method } = request
      if (trusted && url === '/ping') return answer(response, 200, this.ping)
      if (trusted && method === 'POST' && url.startsWith('/stop')) {
        this.stop({ successor: url.endsWith('?successor') })
        return answer(response, 200, this.ping)
      }
      this.lastRequest = Date.now()
      if (this.#app) return route(request, response)

      const refuse = (message: string) =>
        response.headersSent || answer(response, 503, { error: { code: 'not_ready', message } })
      const timeout = url === '/hook' ? setTimeout(refuse, HOOK_WAIT_MS, 'The store is still opening.') : undefined
      this.opening
        .finally(() => clearTimeout(timeout))
        .then(
          () => (response.headersSent ? undefined : route(request, response)),
          (error) => void refuse(`The daemon cannot start: ${messageOf(error)}`),
        )
    }
  }
}
