import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/** A webhook on loopback. While `down` it drops every connection; it keeps its port, so nothing else can take it. */
export async function startReceiver({ down = false, statusFor = (_event) => 204 } = {}) {
  const receiver = { down, url: '', attempts: 0, events: [], headers: [] }
  const server = createServer(async (request, response) => {
    receiver.attempts++
    if (receiver.down) return request.socket.destroy()
    const event = await json(request)
    const status = statusFor(event)
    if (status < 300) receiver.events.push(event)
    receiver.headers.push(request.headers)
    response.writeHead(status, { location: '/elsewhere' }).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  receiver.url = `http://127.0.0.1:${server.address().port}/events`
  return receiver
}

export const eventsIn = (file) =>
  existsSync(file)
    ? readFileSync(file, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    : []

export const typesOf = (events) => events.map(({ type }) => type.replace('task.', ''))

export const launch = (context = { taskId: 'T-1' }) => ({ ADVISOR_LAUNCH_CONTEXT: JSON.stringify(context) })
