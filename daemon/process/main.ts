// The entry of a daemon that a hook or a command starts in the background.
import { rmSync, writeFileSync } from 'node:fs'
import { pathsFor } from '../../settings/paths.js'
import { messageOf } from '../../toolcall/fault.js'
import { runDaemon } from './process.js'

const paths = pathsFor()
try {
  await runDaemon(paths)
  rmSync(paths.startAttempt, { force: true })
} catch (error) {
  const cause = messageOf(error).replace(/\.$/, '')
  writeFileSync(paths.startAttempt, `The daemon cannot start: ${cause}. Gates still work; run \`advisor doctor\`.`)
  process.exit(1)
}
