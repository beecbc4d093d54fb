// Advice fails open, but not about what a person forbade: the daemon keeps those lessons in a small file.

import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import { allLessons, assess, type LearnedState, type Probes, prohibitionsIn, withOnly } from '../advisor/index.js'
import { savedFormerIds } from '../settings/checkouts.js'
import { replaceFile } from '../settings/files.js'
import type { Paths } from '../settings/paths.js'
import { stateFolder } from '../settings/state-files.js'
import { type Assessment, RISK_LEVELS } from '../toolcall/assessment.js'
import type { Proposal } from '../toolcall/call.js'
import { placeCall } from '../toolcall/project.js'

const fileOf = (paths: Paths): string => join(stateFolder(paths), 'prohibitions.bin')

const gravity = ({ riskLevel }: Assessment) => RISK_LEVELS.indexOf(riskLevel)

/** The gravest assessment among the calls of one tool use, also under ids that their project has had. */
export async function assessAll(
  learned: LearnedState,
  calls: Proposal[],
  probes: Probes,
  formerIds: string[] = [],
): Promise<Assessment | undefined> {
  const asBefore = formerIds.flatMap((project) => calls.map((call) => ({ ...call, project })))
  const all = await Promise.all([...calls, ...asBefore].map((call) => assess(learned, placeCall(call), probes)))
  return all.sort((a, b) => gravity(b) - gravity(a))[0]
}

export function saveProhibitions(paths: Paths, learned: LearnedState): void {
  const [file, prohibitions] = [fileOf(paths), prohibitionsIn(learned)]
  const bytes = prohibitions && serialize(prohibitions)
  if (!bytes) rmSync(file, { force: true })
  else if (!existsSync(file) || !bytes.equals(readFileSync(file))) replaceFile(file, bytes)
}

/** Nothing unless a person has ruled one of these calls out. */
export async function assessProhibited(paths: Paths, calls: Proposal[]): Promise<Assessment | undefined> {
  try {
    // After an upgrade the file is another build's, whose state has other fields around its lessons.
    const saved = deserialize(readFileSync(fileOf(paths)))
    const learned = withOnly(saved, allLessons(saved))
    const assessment = await assessAll(learned, calls, {}, savedFormerIds(paths, calls[0]?.cwd))
    return assessment?.riskLevel === 'LOW' ? undefined : assessment
  } catch {
    // There is no file, or it cannot be read. The next daemon writes it anew.
    return undefined
  }
}
