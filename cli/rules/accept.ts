import { appendFileSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { shellOwner } from '../../agents/index.js'
import { readSettings, writeSettings } from '../../agents/settings/file.js'
import { connect } from '../../client/connect.js'
import type { Consolidation, Draft, Explained } from '../../rules/schemas.js'
import { withRule } from '../../rules/sources/marked-block.js'
import { Fault, messageOf } from '../../toolcall/fault.js'
import { projectName } from '../../toolcall/project-name.js'
import { plural } from '../../toolcall/text.js'
import { confirmEach } from '../confirm.js'
import { here } from '../here.js'
import { describeInstruction } from '../instructions.js'
import { type JsonFlag, report } from '../output.js'
import { describeSuggestion } from './suggestions.js'

const MAX_REVIEWED = 200

function writeRules(to: string, drafts: Draft[]): { file: string; added: string[] } {
  const { project, root } = here()
  const file = to === basename(to) ? resolve(root, to) : resolve(to)
  if (!/\.md$/i.test(file))
    throw new Fault('not_markdown', 'Give --to a Markdown file, such as CLAUDE.md or AGENTS.md.')
  const stranger = drafts.find((draft) => (draft.project ?? project) !== project)
  if (stranger)
    throw new Fault(
      'other_project',
      `${stranger.id} is for ${projectName(stranger.project ?? '')}. Accept it from there.`,
    )
  try {
    let text = readSettings(file) ?? ''
    const added: string[] = []
    for (const draft of drafts) {
      const before = text
      text = withRule(before, draft.text)
      if (text !== before) added.push(draft.text)
    }
    if (added.length) {
      // A new file gets the usual mode this way, where a new settings file would be private.
      appendFileSync(file, '')
      writeSettings(file, text)
    }
    return { file, added }
  } catch (error) {
    throw new Fault('not_written', `${file} is unchanged: ${messageOf(error)}.`)
  }
}

/** Without ids: all that wait here, or at a terminal those that the person picks. */
async function chosen(all?: boolean): Promise<string[]> {
  const { root, project } = here({ quiet: true })
  if (!all && !process.stdin.isTTY) throw new Fault('no_id', 'Give ids from `advisor rules suggest`, or --all.')
  const query = { root, project, limit: MAX_REVIEWED }
  const { suggestions } = await (await connect()).get<Consolidation>('/rules', query)
  if (!suggestions.length) throw new Fault('not_found', 'No rule waits here.')
  const questions = suggestions.map((one) => `${describeSuggestion(one).join('\n')}Put it in force?`)
  const answers = all ? undefined : await confirmEach(questions)
  return suggestions.filter((_, at) => answers?.[at] ?? true).map(({ id }) => id)
}

export async function accept(given: string[], options: JsonFlag & { to?: string; all?: boolean }): Promise<void> {
  if (given.length && options.all) throw new Fault('bad_option', 'Give either ids or --all.')
  const ids = given.length ? given : await chosen(options.all)
  const client = await connect()
  const { root } = here({ quiet: true })
  const pathOf = (id: string) => `/rules/${encodeURIComponent(id)}`
  if (options.to !== undefined) {
    const drafts = await Promise.all(ids.map((id) => client.get<Draft>(pathOf(id), { root })))
    return report(options, writeRules(options.to, drafts), ({ file, added }) =>
      added.length ? `Added ${plural(added.length, 'rule')} to ${file}.` : `${file} says so already.`,
    )
  }
  // With one mistyped id, none is accepted.
  const { instructions: known } = await client.get<{ instructions: Explained[] }>('/instructions')
  for (const id of ids) if (!known.some((rule) => rule.id === id && rule.active)) await client.get(pathOf(id), { root })
  const instructions: Explained[] = []
  for (const id of ids)
    instructions.push(await client.post(`${pathOf(id)}/accept`, { root, shell: shellOwner(process.env) }))
  report(options, { instructions }, () => instructions.flatMap((each) => describeInstruction(each)))
}
