import { spawnSync } from 'node:child_process'
import { mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { rehearsal, toldIn } from '../../agents/rehearsal.js'
import { isStarting, startFailure } from '../../client/spawn.js'
import { stopDaemon } from '../../client/stop.js'
import { waitUntil } from '../../client/transport.js'
import { spooledFiles } from '../../hook/delivery.js'
import { contentOf } from '../../platform/disk.js'
import { SYSTEM_VARIABLES } from '../../platform/system.js'
import { type Paths, pathsFor } from '../../settings/paths.js'
import { Fault } from '../../toolcall/fault.js'
import { remark } from '../output.js'

export const MISTAKE = 'gh pr diff 71 --stat'
const ERROR = 'Exit code 1\nunknown flag: --stat'
const REMEDY = 'gh pr diff 71 --name-only'
const PATIENCE_MS = 20_000

/** What the scratch store shows of a test that got no warning. */
function causeIn(paths: Paths): string {
  const failure = startFailure(paths)?.replace(/ Gates still work.*/, '')
  if (failure) return failure
  if (spooledFiles(paths).length) return 'No daemon took in what the hooks left.'
  if (contentOf(paths.journal).includes('"FAILURE"')) return 'The failure was recorded, but its repeat got no answer.'
  return `The hooks recorded no failure. ${contentOf(paths.log).trim().split('\n').at(-1)}`.trim()
}

/**
 * Sends a failure through the installed hook command, then its repeat in a new session, and gives the warning or why there was none.
 * The commands are only named, never run. The store is a scratch one, without the model.
 */
async function rehearse(command: string): Promise<{ warning?: string; cause?: string }> {
  const folder = mkdtempSync(join(tmpdir(), 'advisor-'))
  const { PATH, HOME } = process.env
  const system = Object.fromEntries(Object.entries(process.env).filter(([name]) => SYSTEM_VARIABLES.test(name)))
  const env = { ...system, PATH, HOME, ADVISOR_HOME: join(folder, 'store'), ADVISOR_EMBEDDINGS: 'off' }
  const paths = pathsFor(env)
  const send = (payload: object) =>
    spawnSync(command, {
      shell: true,
      cwd: folder,
      env,
      input: JSON.stringify(payload),
      encoding: 'utf8',
      timeout: PATIENCE_MS,
    }).stdout

  try {
    const first = rehearsal(folder)
    send(first.failed(MISTAKE, ERROR))
    send(first.worked(REMEDY))
    let warning: string | undefined
    // The first hook starts the daemon, and on a busy machine the next may not wait for it.
    await waitUntil(() => {
      warning = toldIn(send(rehearsal(folder).before(MISTAKE)))
      return warning !== undefined
    }, PATIENCE_MS)
    return warning ? { warning } : { cause: causeIn(paths) }
  } finally {
    await waitUntil(() => !isStarting(paths), PATIENCE_MS)
    await stopDaemon(paths)
    // Windows keeps a folder while a file in it is open, which is no reason to fail.
    await rm(folder, { recursive: true, force: true, maxRetries: 10 }).catch(() => {})
  }
}

/** Tries twice: a broken install fails both times, and a scratch daemon that was slow to start does not. */
export async function selfTest(command: string): Promise<string> {
  const first = await rehearse(command)
  if (first.warning) return first.warning
  remark(`The self-test got no warning, and is tried again. ${first.cause}`)
  const { warning, cause } = await rehearse(command)
  if (warning) return warning
  throw new Fault(
    'self_test',
    `The hooks are installed, but the self-test got no warning. ${cause} Run \`advisor doctor\`.`,
  )
}
