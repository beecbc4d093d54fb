import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { pathsFor } from '../../settings/paths.js'
import { temporaryFolder } from '../support/system.js'

/** A scratch `ADVISOR_HOME` with these coordination settings. */
export function homeWith(coordination) {
  const paths = pathsFor({ ADVISOR_HOME: temporaryFolder() })
  onTestFinished(() => rmSync(paths.home, { recursive: true, force: true }))
  const configure = (stated) => writeFileSync(paths.config, JSON.stringify({ coordination: stated }))
  configure(coordination)
  return { paths, configure, file: join(paths.home, 'events.jsonl') }
}
