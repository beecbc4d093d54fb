import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/**
 * A stand-in for a model's API, on loopback. `answer(body, url)` gives the events of a streamed reply as an array,
 * a plain JSON reply as an object, or nothing for a 404.
 */
export async function startStandIn(answer) {
  const requests = []
  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => '')
    const body = raw ? JSON.parse(raw) : undefined
    const reply = body && answer(body, request.url)
    if (!reply) return response.writeHead(404).end()
    requests.push(body)
    if (!Array.isArray(reply)) {
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply))
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of reply) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    }
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}

/** Every string in a piece of JSON, a line each: what a model would read in it. */
export const stringsIn = (value) =>
  typeof value === 'string'
    ? value
    : Object.values(value ?? {})
        .map(stringsIn)
        .filter(Boolean)
        .join('\n')
