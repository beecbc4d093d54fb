import { appendFileSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import type { Command } from 'commander'
import { readSettings, writeSettings } from '../../agents/settings/file.js'
import { connect } from '../../client/connect.js'
import type { Consolidation, Draft } from '../../instructions/schemas.js'
import { withRule } from '../../instructions/sources/marked-block.js'
import { Fault, messageOf } from '../../toolcall/fault.js'
import type { Instruction } from '../../toolcall/instruction.js'
import { here } from '../here.js'
import { describeInstruction } from '../instructions.js'
import { parseCount, parseProject } from '../options.js'
import { type JsonFlag, jsonOption, plural, report } from '../output.js'
import { describeConsolidation } from '../rules.js'

function writeRules(to: string, drafts: Draft[]): { file: string; added: string[] } {
  const { project, root } = here()
  const file = to === basename(to) ? resolve(root, to) : resolve(to)
  if (!/\.md$/i.test(file))
    throw new Fault('not_markdown', 'Give --to a Markdown file, such as CLAUDE.md or AGENTS.md.')
  const stranger = drafts.find((draft) => (draft.project ?? project) !== project)
  if (stranger) throw new Fault('other_project', `${stranger.id} is for ${stranger.project}. Accept it from there.`)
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

async function accept(ids: string[], options: JsonFlag & { to?: string }): Promise<void> {
  const client = await connect()
  const drafts = await Promise.all(ids.map((id) => client.get<Draft>(`/rules/${encodeURIComponent(id)}`)))
  if (options.to !== undefined) {
    return report(options, writeRules(options.to, drafts), ({ file, added }) =>
      added.length ? `Added ${plural(added.length, 'rule')} to ${file}.` : `${file} says so already.`,
    )
  }
  const reminder = drafts.find(({ checks }) => !checks.length)
  if (reminder) throw new Fault('no_check', `No gate can check ${reminder.id}. Add --to CLAUDE.md or --to AGENTS.md.`)
  const instructions: Instruction[] = []
  for (const { text, project } of drafts) instructions.push(await client.post('/instructions', { text, project }))
  report(options, { instructions }, () => instructions.flatMap((each) => describeInstruction(each)))
}

export function register(program: Command): void {
  const rules = program.command('rules').description('turn recurring lessons into standing instructions')
  rules
    .command('suggest', { isDefault: true })
    .description('propose instructions, tried on your history, and review those in force; changes nothing')
    .option('--project <project>', 'only what holds in this project, by id or folder', parseProject)
    .option('--limit <count>', 'at most this many suggestions (default: 10)', parseCount)
    .addOption(jsonOption())
    .action(async (options: JsonFlag & { project?: string; limit?: number }) => {
      const query = { project: options.project, limit: options.limit, root: here().root }
      report(options, await (await connect()).get<Consolidation>('/rules', query), describeConsolidation)
    })
  rules
    .command('accept')
    .description("make suggestions a gate's instructions, or write them into a file")
    .argument('<id...>')
    .option('--to <file>', 'a marked block of this file, such as CLAUDE.md or AGENTS.md, instead of the gate')
    .addOption(jsonOption())
    .action(accept)
}
