import { existsSync, mkdirSync, rmSync, statfsSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isShared } from '../../platform/files.js'
import type { Paths } from '../../settings/paths.js'
import { Journal } from '../../store/journal.js'
import { paced } from '../../store/pace.js'
import { messageOf } from '../../toolcall/fault.js'
import { type Finding, findingsOf } from './finding.js'

const { ok, warning, fault } = findingsOf('disk')
const LOW_SPACE_BYTES = 200e6
const MAX_LISTED_LINES = 10

const megabytes = (bytes: number) => `${Math.round(bytes / 1e6).toLocaleString('en')} MB`

function checkSpace({ home, journal }: Paths): Finding {
  const probe = join(home, `doctor-${process.pid}`)
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 })
    writeFileSync(probe, 'probe', { mode: 0o600 })
  } catch (error) {
    return fault(
      `${home} cannot be written (${messageOf(error)}).`,
      'Free some space, make it writable, or set ADVISOR_HOME.',
    )
  } finally {
    if (existsSync(probe)) rmSync(probe)
  }
  const { bavail, bsize } = statfsSync(home)
  const used = statSync(journal, { throwIfNoEntry: false })?.size ?? 0
  const message = `The journal takes ${megabytes(used)}, and ${megabytes(bavail * bsize)} are free.`
  // Forgetting and compacting write a copy before they remove the original.
  const isLow = bavail * bsize < LOW_SPACE_BYTES + used * 3
  return isLow ? warning(message, 'Free some space, or run `advisor forget --older-than 90d`.') : ok(message)
}

/** Reads every line: a snapshot knows only what the lines held when it was saved. */
async function checkJournal(paths: Paths): Promise<Finding[]> {
  if (!existsSync(paths.journal)) return []
  const journal = new Journal(paths.journal)
  const numbers: number[] = []
  let number = 0
  await paced(journal.lines(0), ({ damaged }) => {
    number++
    if (damaged) numbers.push(number)
  }).finally(() => journal.close())
  const listed = numbers.slice(0, MAX_LISTED_LINES).join(', ') + (numbers.length > MAX_LISTED_LINES ? ' and more' : '')
  const message = `${paths.journal} is damaged at line ${listed}. The other lines are in use.`
  return numbers.length
    ? [fault(message, 'Run `advisor stop`, mend or delete those lines, then run `advisor reindex`.')]
    : []
}

function checkOwnership({ journal, token }: Paths): Finding[] {
  return [journal, token]
    .filter(isShared)
    .map((file) => fault(`Other users can read ${file}.`, 'Run `chmod 600` on it.'))
}

export async function checkDisk(paths: Paths): Promise<Finding[]> {
  const space = checkSpace(paths)
  if (space.status === 'fault') return [space]
  const journal = await checkJournal(paths).catch((error) => [fault(messageOf(error), `Check ${paths.journal}.`)])
  return [space, ...journal, ...checkOwnership(paths)]
}
