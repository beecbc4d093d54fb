import { type Command, Option } from 'commander'
import { connect } from '../../client/connect.js'
import type { AuditEntry } from '../../server/audit.js'
import { oneLine } from '../../toolcall/quote.js'
import { parseCount, parseMoment, parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'

function describe(entry: AuditEntry): string[] {
  const { timestamp, decision, summary, verdicts, advice, ran, answer, outcome, project, id } = entry
  const facts = [
    `history ${advice?.level ?? 'not available'}`,
    answer && `${answer} by a person`,
    outcome && `ended as ${outcome}`,
    `ran ${ran.join(' ') || 'no gate'}`,
    project,
    id,
  ]
  return [
    `${timestamp.slice(0, 19).replace('T', ' ')}  ${decision.padEnd(5)}  ${oneLine(summary, 120)}`,
    ...verdicts.map(({ reason }) => `  ${oneLine(reason, 400)}`),
    `  ${oneLine(facts.filter(Boolean).join(', '), 400)}`,
  ]
}

export function register(program: Command): void {
  program
    .command('audit')
    .description('list what was decided before each call, and why, latest first')
    .addOption(
      new Option('--decision <decision>', '`stopped` is ask or deny').choices(['allow', 'ask', 'deny', 'stopped']),
    )
    .option('--gate <name>', 'only calls to which this gate objected')
    .option('--rule <name>', 'only calls to which this rule objected')
    .option('--tool <name>', 'only this tool, such as Bash or Edit')
    .option('--project <project>', 'only this project, by id or folder (`.` is this one)', parseProject)
    .option('--session <id>', 'only this session')
    .option('--since <when>', 'only since an age such as 7d, or a date', parseMoment)
    .option('--limit <count>', 'at most this many (default: 50)', parseCount)
    .addOption(jsonOption())
    .action(async ({ json, session, ...filters }: JsonFlag & { session?: string }) => {
      const found = await (await connect()).get<{ decisions: AuditEntry[] }>('/audit', {
        ...filters,
        session_id: session,
      })
      report({ json }, found, ({ decisions }) =>
        decisions.length ? decisions.flatMap(describe) : 'No decisions match.',
      )
    })
}
