import { z } from 'zod'
import { checkJson } from '../settings/checked-json.js'
import { replaceFile } from '../settings/files.js'
import type { Paths } from '../settings/paths.js'
import { readText } from '../settings/read-text.js'
import { Fault } from '../toolcall/fault.js'
import { teamFile } from './state.js'

const keysSchema = z.object({
  accessKeyId: z.string().min(1),
  secretAccessKey: z.string().min(1),
  sessionToken: z.string().optional(),
})
export type Keys = z.infer<typeof keysSchema>

export const KEY_VARIABLES = 'AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY'

const keysFile = (paths: Paths) => teamFile(paths, 'credentials.json')

export const keysIn = (env: NodeJS.ProcessEnv): Keys | undefined =>
  keysSchema.safeParse({
    accessKeyId: env.AWS_ACCESS_KEY_ID,
    secretAccessKey: env.AWS_SECRET_ACCESS_KEY,
    sessionToken: env.AWS_SESSION_TOKEN || undefined,
  }).data

export function savedKeys(paths: Paths): Keys | undefined {
  const content = readText(keysFile(paths))
  if (content.text === undefined && !content.fault) return undefined
  const { data } = keysSchema.safeParse(checkJson(keysFile(paths), content, z.looseObject({})).stated)
  if (!data) throw new Fault('bad_keys', `${keysFile(paths)} must be JSON with accessKeyId and secretAccessKey.`)
  return data
}

export const saveKeys = (paths: Paths, keys: Keys): void => replaceFile(keysFile(paths), JSON.stringify(keys))
