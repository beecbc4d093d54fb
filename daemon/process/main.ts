// The entry of a daemon that a hook or a command starts in the background.
import { rmSync, writeFileSync } from 'node:fs'
import { pathsFor } from '../../settings/paths.js'
import { messageOf } from '../../toolcall/fault.js'
import { runDaemon } from './process.js'

const LAST_ANSWERS_MS = 50

const paths = pathsFor()
runDaemon(paths)
  .then(() => rmSync(paths.startAttempt, { force: true }))
  .catch((error) => {
    const cause = messageOf(error).replace(/\.$/, '')
    writeFileSync(paths.startAttempt, `The daemon cannot start: ${cause}. Gates still work; run \`advisor doctor\`.`)
    // A request that was held while the store opened is being told the cause.
    setTimeout(() => process.exit(1), LAST_ANSWERS_MS)
  })
