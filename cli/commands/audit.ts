import { type Command, Option } from 'commander'
import { connect } from '../../client/connect.js'
import type { AuditEntry } from '../../daemon/data/audit.js'
import { END_OF_TURN } from '../../stats/stops.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import { localTime, reasonsOf, TIME_ZONE_NOTE } from '../describe-call.js'
import { parseCount, parseMoment, parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'
import { type ProjectNames, projectNames } from '../projects.js'

function describe(entry: AuditEntry, { nameOf }: ProjectNames): string[] {
  const { timestamp, decision, tool, summary, advice, ran, answer, outcome, project, id } = entry
  const isClaim = tool === END_OF_TURN
  const facts = [
    isClaim ? decision === 'deny' && 'sent back' : `history ${advice?.level ?? 'not available'}`,
    answer && `${answer} by a person`,
    outcome && `ended as ${outcome}`,
    `ran ${ran.join(' ') || 'no gate'}`,
    nameOf(project),
    id,
  ]
  return [
    `${localTime(timestamp)}  ${decision.padEnd(5)}  ${isClaim ? `Claim: ${quoted(summary, 120)}` : oneLine(summary, 120)}`,
    ...reasonsOf(entry).map((reason) => `  ${reason}`),
    `  ${oneLine(facts.filter(Boolean).join(', '), 400)}`,
  ]
}

export function register(program: Command): void {
  program
    .command('audit')
    .description('list what was decided before each call and about each claim, and why, latest first')
    .addOption(
      new Option('--decision <decision>', '`stopped` is ask or deny').choices(['allow', 'ask', 'deny', 'stopped']),
    )
    .option('--gate <name>', 'only calls to which this gate objected')
    .option('--rule <name>', 'only calls to which this rule objected')
    .option('--tool <name>', 'only this tool, such as Bash or Edit')
    .option('--project <project>', 'only this project, by name, id or folder (`.` is this one)', parseProject)
    .option('--session <id>', 'only this session')
    .option('--since <when>', 'only since an age such as 7d, or a date', parseMoment)
    .option('--limit <count>', 'at most this many (default: 50)', parseCount)
    .addOption(jsonOption())
    .action(async ({ json, session, project, ...filters }: JsonFlag & { session?: string; project?: string }) => {
      const client = await connect()
      const names = await projectNames(client)
      const query = { ...filters, session_id: session, project: names.idOf(project) }
      report({ json }, await client.get<{ decisions: AuditEntry[] }>('/audit', query), ({ decisions }) =>
        decisions.length
          ? [...decisions.flatMap((entry) => describe(entry, names)), TIME_ZONE_NOTE]
          : 'No decisions match.',
      )
    })
}
