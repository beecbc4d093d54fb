/**
 * Hook clients send `NAME=value` entries, each ended by a NUL byte, and then the agent's payload untouched.
 * A shell can write that with `printf`, and JSON never holds a raw NUL.
 */
const SEPARATOR = '\0'

/** The folder of the package that the client belongs to, by which a daemon learns of an upgrade. */
export const PACKAGE_VARIABLE = 'ADVISOR_PACKAGE'

/** The daemon's answer when this event needs a program run, which only the hook's own process does. */
export const NEEDS_CLIENT_STATUS = 421

/** How long a client waits for the daemon before it decides alone. `ADVISOR_HOOK_WAIT` raises it on a slow machine. */
export const DEFAULT_WAIT_SECONDS = 0.5

export const daemonWaitMs = (): number => (Number(process.env.ADVISOR_HOOK_WAIT) || DEFAULT_WAIT_SECONDS) * 1000

/** Why the hook's own process has to finish the job. */
export type Handover = 'needs-client' | 'no-daemon' | 'silent-daemon'

export function frame(names: string[], env: NodeJS.ProcessEnv, payload: Buffer): Buffer {
  const entries = names.map((name) => `${name}=${env[name] ?? ''}${SEPARATOR}`)
  return Buffer.concat([Buffer.from(entries.join('')), payload])
}

export function unframe(body: Buffer): { env: Record<string, string>; payload: Buffer } {
  const end = body.lastIndexOf(SEPARATOR) + 1
  const entries = body.toString('utf8', 0, end).matchAll(/(?<=^|\0)(\w+)=([^\0]+)/g)
  return { env: Object.fromEntries([...entries].map((entry) => entry.slice(1))), payload: body.subarray(end) }
}
