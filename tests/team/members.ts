import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { sandbox } from '../support/sandbox.js'
import { temporaryFolder } from '../support/system.js'

export const PROJECT = 'example.com/acme/shop'

/** A shared folder that is removed when the test ends. */
export function sharedFolder() {
  const store = temporaryFolder('advisor-team-')
  onTestFinished(() => rmSync(store, { recursive: true, force: true }))
  const files = () =>
    readdirSync(store, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
  return {
    store,
    files,
    tables: () => readdirSync(store),
    filesHolding: (needle) => files().filter((file) => readFileSync(file).includes(needle)),
  }
}

let clock = Date.now() - 3_600_000

/** A machine with a clone of the team's repository, which has run `advisor sync join` with these arguments. */
export async function member(joining, options = {}) {
  const box = sandbox(options)
  box.git('remote', 'add', 'origin', 'git@example.com:Acme/shop.git')
  await box.start()
  if (joining) await box.json(['sync', 'join', ...joining])
  const ran = async (command, fields = {}) => {
    clock += 100
    const timestamp = new Date(clock).toISOString()
    return (await box.observe({ parameters: { command }, session_id: 's1', timestamp, ...fields })).id
  }
  return {
    ...box,
    ran,
    failed: (command, error, fields = {}) =>
      ran(command, { outcome: 'FAILURE', output: `Exit code 1\n${error}`, ...fields }),
    sync: () => box.json(['sync']),
    assess: (command, fields = {}) =>
      box.client.post('/assess', { tool: 'Bash', parameters: { command }, cwd: box.project, ...fields }),
  }
}
