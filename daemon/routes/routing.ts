import type { ServerResponse } from 'node:http'
import type { OpenAPIHono } from '@hono/zod-openapi'
import { z } from 'zod'

/** `trusted` requests came over the private socket, which only its owner can reach. */
export type AppEnv = { Bindings: { trusted: boolean; outgoing: ServerResponse } }
export type App = OpenAPIHono<AppEnv>

const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) })

const asJson = <Schema extends z.ZodType>(schema: Schema) => ({ 'application/json': { schema } })

/** A route's `request`, for a JSON body. */
export const takes = <Schema extends z.ZodType>(schema: Schema) => ({
  body: { required: true, content: asJson(schema) },
})

/** A route's `responses`. Errors are thrown as faults. */
export const gives = <Schema extends z.ZodType>(description: string, schema: Schema) => ({
  200: { description, content: asJson(schema) },
  default: { description: 'An error', content: asJson(errorSchema) },
})

export const givesLines = (description: string) => ({ 200: { description: `JSON Lines. ${description}` } })
