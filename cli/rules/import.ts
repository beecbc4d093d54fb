// One sitting for a whole file: the agent is given the text and the syntax, and hands back one batch.

import { relative, resolve } from 'node:path'
import { text as readAll } from 'node:stream/consumers'
import { connect } from '../../client/connect.js'
import { advisorCommand, installCommand } from '../../rules/requests/command.js'
import { CHECK_HELP } from '../../rules/requests/help.js'
import { readBatch } from '../../rules/requests/read.js'
import type { Explained } from '../../rules/schemas.js'
import { instructionFilesIn } from '../../rules/sources/files.js'
import { instructionsInForce, outdatedRules } from '../../rules/sources/in-force.js'
import { describeOrigin, instructionText } from '../../rules/sources/origin.js'
import { DISK } from '../../settings/disk.js'
import { readText } from '../../settings/read-text.js'
import { Fault } from '../../toolcall/fault.js'
import { type Instruction, isWaiting } from '../../toolcall/instruction.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import { plural } from '../../toolcall/text.js'
import { here } from '../here.js'
import { describeInstruction, limitsOf } from '../instructions.js'
import { type JsonFlag, report } from '../output.js'

/** Agents cut a command's output at about 30,000 characters. */
const ROOM = 18_000

const steps = (command: string) => `Turn the rules in the files below into checks. This is written for the user's agent.

1. Find each line that a command, an edit, a commit message or a skipped step can break. Leave the others: you read them anyway.
2. Look at the project's files and scripts where a pattern depends on them.
3. Send all the rules in one call, one on each line, with the lines that each comes from:

${command} rules import --batch <<'RULES'
add 'Add packages with pnpm' --from CLAUDE.md:12 --forbid-command 'npm install *' --stops 'npm install zod' --allows 'pnpm add zod'
add 'Lint before you finish' --from CLAUDE.md:20-21 --before-finish --require 'make lint' --stops 'src/a.c: x' --allows 'make lint'
RULES

4. Mend any that are refused, and send those again. Then run the \`rules accept\` command that it prints, once, with all the ids.
   The user is shown the list, and nothing is in force before they say yes.

A rule from a nested file holds in that file's folder, and its examples are run there. One from the user's own file needs --global.`

function numbered(name: string, text: string): string {
  const lines = text.split(/\r\n?|\n/).map((line, at) => `${at + 1}  ${line.replace(/(?!\t)[\p{Cc}\p{Cf}]/gu, '')}`)
  return [`--- ${oneLine(name, 300)}`, ...lines.filter((line) => /\s\S/.test(line))].join('\n')
}

function listed(heading: string, rules: Instruction[]): string[] {
  const line = ({ id, text, origin }: Instruction) =>
    `  ${oneLine(id, 64)} ${quoted(text, 120)}${origin ? ` (${describeOrigin(origin)})` : ''}`
  return rules.length ? [[heading, ...rules.map(line)].join('\n')] : []
}

async function brief(named: string | undefined, options: JsonFlag): Promise<void> {
  const place = here()
  const { paths, root, cwd } = place
  if (named) instructionText(resolve(named))
  const found = named ? [resolve(named)] : await instructionFilesIn(root)
  if (!found.length)
    throw new Fault(
      'no_source',
      'This project has no CLAUDE.md, AGENTS.md or like file. Name one: advisor rules import FILE',
    )
  installCommand(paths)
  const files = found.map((path) => ({ file: relative(cwd, path), ...readText(path) }))
  let room = ROOM
  const shown = files.map(({ file, text, fault }) => {
    if (text === undefined) return `--- ${oneLine(file, 300)} is not read: ${fault}. Tell the user.`
    const whole = numbered(file, text)
    if (whole.length > room) return `--- ${oneLine(file, 300)} does not fit here. Read it yourself, with line numbers.`
    room -= whole.length
    return whole
  })
  const now = { ...place, timestamp: new Date().toISOString() }
  const text = [
    steps(advisorCommand(paths)),
    CHECK_HELP,
    ...listed('In force already, so leave these out:', instructionsInForce(place, now)),
    ...listed(
      'Not enforced, as their lines have changed. Send each again with the same text, or tell the user to retire it:',
      outdatedRules(place, now),
    ),
    ...shown,
  ].join('\n\n')
  report(options, { files: files.map(({ file, fault }) => ({ file, fault })), text }, () => text)
}

async function takeBatch(options: JsonFlag): Promise<void> {
  const { rules, faults } = readBatch(process.stdin.isTTY ? '' : await readAll(process.stdin), process.cwd(), DISK)
  if (!rules.length && !faults.length)
    throw new Fault('no_rules', 'The batch is empty. `advisor rules import` says how to write one.')
  const { instructions } = await (await connect()).post<{ instructions: Explained[] }>('/rules/batch', { rules })
  const waiting = instructions.filter(isWaiting).map(({ id }) => id)
  const accept = `${advisorCommand(here({ quiet: true }).paths)} rules accept ${waiting.join(' ')}`
  report(options, { instructions, refused: faults }, () => [
    ...instructions.flatMap((rule) => describeInstruction(rule)),
    ...limitsOf(instructions),
    ...faults.map((fault) => `Refused: ${fault}`),
    ...(waiting.length ? [`${plural(waiting.length, 'rule')} to put to the user: ${accept}`] : []),
  ])
  if (faults.length)
    throw new Fault('bad_rules', `${plural(faults.length, 'rule')} refused. Mend and send only those again.`)
}

export async function importRules(file: string | undefined, options: JsonFlag & { batch?: boolean }): Promise<void> {
  if (options.batch && file) throw new Fault('bad_option', 'A batch is read from standard input: --batch < FILE')
  return options.batch ? takeBatch(options) : brief(file, options)
}
