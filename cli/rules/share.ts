import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Explained } from '../../rules/schemas.js'
import { loadSettings } from '../../settings/load.js'
import { readUtf8 } from '../../settings/read-text.js'
import { INSTRUCTION_FILE, setTrust } from '../../settings/trust.js'
import { Fault, messageOf } from '../../toolcall/fault.js'
import { isRecord } from '../../toolcall/json.js'
import { oneLine } from '../../toolcall/quote.js'
import { plural } from '../../toolcall/text.js'
import { here } from '../here.js'
import { type JsonFlag, report } from '../output.js'
import { listRules } from './list.js'

function entriesIn(file: string): { instructions: unknown[] } {
  const { text = '{}', fault } = readUtf8(file)
  try {
    if (fault) throw new Error(fault)
    const stated = JSON.parse(text.replace(/^\uFEFF/, ''))
    if (!isRecord(stated) || !Array.isArray(stated.instructions ?? []))
      throw new Error('it has no list of instructions')
    return { ...stated, instructions: (stated.instructions as unknown[]) ?? [] }
  } catch (error) {
    throw new Fault('not_written', `${file} is unchanged: ${messageOf(error)}.`)
  }
}

const entryOf = ({ id, text, persistence, check, checks, unchecked, examples, origin, folder }: Explained) => ({
  id,
  text,
  persistence,
  check: unchecked && !checks.length ? {} : check,
  examples,
  origin,
  folder,
})

/** Writes rules into the project's own file, where each takes the place of its earlier versions. */
export async function share(ids: string[], options: JsonFlag): Promise<void> {
  const { paths, root, loaded } = here({ quiet: true })
  const own = (await listRules()).filter(({ file }) => !file)
  const unknown = ids.find((id) => !own.some((rule) => rule.id === id))
  if (unknown)
    throw new Fault('not_found', `No rule of yours has the id ${oneLine(unknown)} here. See \`advisor rules list\`.`)
  const rules = own.filter(({ id, project, expires }) => (ids.length ? ids.includes(id) : project && !expires))
  if (!rules.length) throw new Fault('not_found', 'This project has no rules of its own to share.')

  const file = join(root, INSTRUCTION_FILE)
  const stated = entriesIn(file)
  const replaced = rules.flatMap(({ id, earlier = [] }) => [id, ...earlier])
  const kept = stated.instructions.filter((entry) => !isRecord(entry) || !replaced.includes(String(entry.id)))
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, `${JSON.stringify({ ...stated, instructions: [...kept, ...rules.map(entryOf)] }, null, 2)}\n`)
  // Only the person's own rules were added, so what they had trusted stays trusted.
  if (!loaded.project || loaded.project.trust === 'trusted')
    setTrust(paths, root, loadSettings(paths, root).project?.files)
  report(options, { file, shared: rules.map(({ id }) => id) }, () => [
    `Wrote ${plural(rules.length, 'rule')} to ${INSTRUCTION_FILE}. Commit it: the team gets them with \`advisor trust\`.`,
  ])
}
