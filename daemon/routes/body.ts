import { isUtf8 } from 'node:buffer'
import type { MiddlewareHandler } from 'hono'
import { Fault } from '../../toolcall/fault.js'
import { parseJson, withoutNulls } from '../../toolcall/json.js'
import { MAX_BODY_BYTES } from '../../toolcall/limits.js'

/** The whole body, or a refusal as soon as it is known to be too large. */
export async function readBody(request: Request): Promise<Buffer> {
  const tooLarge = () => new Fault('too_large', `The request body is over ${MAX_BODY_BYTES >> 20} MB.`, 413)
  const stated = request.headers.get('content-length')
  if (Number(stated) > MAX_BODY_BYTES) throw tooLarge()
  if (stated !== null) return Buffer.from(await request.arrayBuffer())
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of request.body ?? []) {
    size += chunk.length
    if (size > MAX_BODY_BYTES) throw tooLarge()
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/** Reads every body as JSON within the limits, whatever its stated type: `curl -d` states another. */
export const jsonBodies: MiddlewareHandler = async (c, next) => {
  if (c.req.method === 'POST' && c.req.path !== '/hook') {
    const bytes = await readBody(c.req.raw)
    if (!isUtf8(bytes)) throw new Fault('invalid_json', 'The request body is not UTF-8 text.')
    const text = new TextDecoder().decode(bytes)
    const value = text.trim() ? withoutNulls(parseJson(text)) : {}
    c.req.raw.headers.set('content-type', 'application/json')
    c.req.json = async <Value>() => value as Value
  }
  await next()
}
