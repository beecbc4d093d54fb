import { request } from '../../client/transport.js'
import type { Explained } from '../../rules/schemas.js'
import { instructionFilesIn } from '../../rules/sources/files.js'
import { holdsIn } from '../../rules/sources/in-force.js'
import { readText } from '../../settings/read-text.js'
import { quoted } from '../../toolcall/quote.js'
import { here } from '../here.js'
import { type Finding, findingsOf } from './finding.js'

/** The examples are in the journal, so they are tried only while the daemon runs. */
export async function checkRules(): Promise<Finding[]> {
  const { ok, warning } = findingsOf('rules')
  const { paths, root, project, cwd } = here({ quiet: true })
  const path = `/instructions?${new URLSearchParams({ root })}`
  const listed = await request<{ instructions: Explained[] }>(paths, 'GET', path).catch(() => undefined)
  const rules = listed?.instructions.filter((rule) => rule.active && holdsIn(rule, { project, cwd })) ?? []
  const findings = [
    ...rules.flatMap(({ id, text, problems = [] }) =>
      problems.map((problem) => warning(`${id} ${quoted(text, 80)}: ${problem}`, 'See `advisor rules list`.')),
    ),
    ...(await instructionFilesIn(root)).flatMap((file) => {
      const { fault } = readText(file)
      return fault ? warning(`No rule is read from ${file}: ${fault}.`, 'Split it, or make it readable.') : []
    }),
  ]
  return findings.length || !rules.length ? findings : [ok('Every example holds.')]
}
