import { homedir } from 'node:os'
import { join } from 'node:path'
import { loadSharedConfigFiles } from '@smithy/shared-ini-file-loader'
import { z } from 'zod'
import type { TeamSettings } from '../settings/team.js'
import { Fault } from '../toolcall/fault.js'

const keysSchema = z.object({
  accessKeyId: z.string().min(1),
  secretAccessKey: z.string().min(1),
  sessionToken: z.string().optional(),
})
export type Keys = z.infer<typeof keysSchema>

/** AWS gives the keys the same names in the environment and in its file, apart from their case. */
function keysIn(entries: object): Keys | undefined {
  const named = new Map(Object.entries(entries).map(([name, value]) => [name.toLowerCase(), value]))
  return keysSchema.safeParse({
    accessKeyId: named.get('aws_access_key_id'),
    secretAccessKey: named.get('aws_secret_access_key'),
    sessionToken: named.get('aws_session_token') || undefined,
  }).data
}

/** Read anew for each sync from where the user keeps them, so that advisor holds no copy. */
export async function keysFor({ profile }: TeamSettings): Promise<Keys | undefined> {
  if (!profile) return keysIn(process.env)
  const filepath = join(homedir(), '.aws', 'credentials')
  const { credentialsFile } = await loadSharedConfigFiles({ filepath, ignoreCache: true })
  const keys = keysIn(credentialsFile[profile] ?? {})
  if (keys) return keys
  throw new Fault('no_keys', `Found no [${profile}] with aws_access_key_id and aws_secret_access_key in ${filepath}.`)
}
