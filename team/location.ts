import { statSync } from 'node:fs'
import { REDACTED, redact } from '../secrets/redact.js'
import { isBucket, type TeamSettings } from '../settings/team.js'
import { Fault, messageOf } from '../toolcall/fault.js'
import { oneLine } from '../toolcall/quote.js'
import { type Keys, keysFor } from './credentials.js'

/** All that LanceDB is told about a store, so that it has nothing to look up. */
export interface Location {
  uri: string
  storageOptions: Record<string, string>
  keys?: Keys
}

/** The defaults would keep trying an unreachable store for minutes. */
const TIMEOUTS = { connectTimeout: '5s', timeout: '60s', clientMaxRetries: '2', clientRetryTimeout: '10' }

export async function locationOf(team: TeamSettings): Promise<Location> {
  const { store, region, endpoint, ambientCredentials } = team
  if (!store) throw new Fault('no_team', 'No team store is set. Run `advisor sync join STORE` in a project.')
  if (!isBucket(store)) {
    if (statSync(store, { throwIfNoEntry: false })?.isDirectory()) return { uri: store, storageOptions: {} }
    throw new Fault('unreachable', `The team's folder ${store} is not there. Mount or create it, then try again.`)
  }
  if (!region) throw new Fault('no_region', `${store} needs a region. Give --region to \`advisor sync join\`.`)
  const keys = await keysFor(team)
  if (!keys && !ambientCredentials) {
    throw new Fault(
      'no_keys',
      `${store} needs keys. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give --profile to \`advisor sync join\`.`,
    )
  }
  const storageOptions = {
    ...TIMEOUTS,
    awsRegion: region,
    awsEndpoint: endpoint ?? `https://s3.${region}.amazonaws.com`,
    awsVirtualHostedStyleRequest: 'false',
    allowHttp: String(endpoint?.startsWith('http:') ?? false),
    ...(keys && { awsAccessKeyId: keys.accessKeyId, awsSecretAccessKey: keys.secretAccessKey }),
    ...(keys?.sessionToken && { awsSessionToken: keys.sessionToken }),
  }
  return { uri: store, storageOptions, keys }
}

/** The cause of a storage error in a few words, without the keys that S3 servers echo in theirs. */
export function causeOf(error: unknown, { keys }: Location): string {
  const secrets = Object.values(keys ?? {}).filter(Boolean)
  const message = secrets.reduce((text, secret) => text.replaceAll(secret, REDACTED), messageOf(error))
  const code = /<Code>(\w+)<\/Code>/.exec(message)?.[1]
  if (code) return `the server answered ${code}`
  if (/error sending request|kind: (?:Connect|Timeout)/.test(message)) return 'the server did not answer'
  return oneLine(redact(message).replace(/,? (?:location: )?\/\S+\.rs:\d+:\d+/g, ''), 300)
}
