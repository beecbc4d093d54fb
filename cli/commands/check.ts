import { resolve } from 'node:path'
import type { Command } from 'commander'
import { connect } from '../../client/connect.js'
import { runGates } from '../../gates/run.js'
import { matches } from '../../hook/delegates.js'
import { surroundingsOf } from '../../hook/surroundings.js'
import { redact } from '../../secrets/redact.js'
import { pathsFor } from '../../settings/paths.js'
import type { Assessment, Pattern } from '../../toolcall/assessment.js'
import type { Verdict } from '../../toolcall/decision.js'
import { Fault, messageOf } from '../../toolcall/fault.js'
import { isRecord, parseJson } from '../../toolcall/json.js'
import { textOf } from '../../toolcall/parameters.js'
import { placeCall } from '../../toolcall/project.js'
import { code, oneLine } from '../../toolcall/quote.js'
import { parseProject } from '../options.js'
import { type JsonFlag, jsonOption, remark, report } from '../output.js'

type Explanation = Partial<Assessment> & { gates: { ran: string[]; verdicts: Verdict[] }; delegates: string[] }

const VERBS = { note: 'notes', ask: 'asks', deny: 'denies' }

const describePattern = ({ id, severity, description, remedy, evidence }: Pattern): string[] => [
  `  ${id} ${severity}  ${oneLine(description, 400)}`,
  ...(remedy ? [`    What worked: ${oneLine(remedy, 400)}`] : []),
  `    Evidence: ${oneLine(evidence.join(', '), 400)}`,
]

const describeFeature = ({ name, weight }: { name: string; weight: number }): string =>
  `${name} ${weight > 0 ? '+' : ''}${weight}`

function describe({
  riskLevel,
  confidence,
  recommendation,
  historical_context = '',
  patterns = [],
  features = [],
  fix,
  gates,
  delegates,
}: Explanation): string[] {
  return [
    riskLevel
      ? `History: ${riskLevel}, ${recommendation}${patterns.length ? `, confidence ${confidence}` : ''}`
      : 'History: not available',
    ...(historical_context ? [`  ${oneLine(historical_context, 600)}`] : []),
    ...patterns.flatMap(describePattern),
    ...(features.length ? [`  Decided by (log-odds): ${features.map(describeFeature).join(', ')}`] : []),
    ...(fix
      ? [`  Fix (${fix.action}): ${oneLine(textOf(fix.parameters.command) ?? JSON.stringify(fix.parameters), 600)}`]
      : []),
    gates.verdicts.length ? 'Gates:' : `Gates: no objection from ${gates.ran.join(', ') || 'any'}`,
    ...gates.verdicts.map(({ name, action, reason }) => `  ${name} ${VERBS[action]}: ${oneLine(reason, 600)}`),
    ...delegates.map((command) => `Delegate, not run by check: ${code(command)}`),
  ]
}

/** A command for Bash; for another tool, its parameters as JSON or a file. */
function parametersOf(tool: string, stated: string): Record<string, unknown> {
  if (tool === 'Bash' || tool === 'PowerShell') return { command: stated }
  const parameters = stated.startsWith('{') ? parseJson(stated) : { file_path: resolve(stated) }
  if (!isRecord(parameters)) throw new Fault('invalid_call', 'Give the parameters as a JSON object.')
  return parameters
}

export function register(program: Command): void {
  program
    .command('check')
    .description('explain what history and the gates would say about a call, without running or recording it')
    .argument('<command...>', 'a shell command, best in quotes; with --tool, a file or parameters as JSON')
    .allowUnknownOption()
    .option('--tool <name>', 'the tool that is called', 'Bash')
    .option('--project <project>', 'default: the one that this folder lies in', parseProject)
    .addOption(jsonOption())
    .action(async (words: string[], { json, tool, project }: JsonFlag & { tool: string; project?: string }) => {
      const paths = pathsFor()
      const call = placeCall({ tool, parameters: parametersOf(tool, words.join(' ')), cwd: process.cwd(), project })
      const assessment = await connect(paths)
        .then((client) =>
          client.post<Assessment>('/hook/assess', {
            calls: [call],
            path: process.env.PATH,
          }),
        )
        .catch((error) => void remark(messageOf(error)))
      const surroundings = surroundingsOf(paths, call.cwd, process.env, 'check')
      const { ran, verdicts } = await runGates(call, { ...surroundings, assessment, contextUse: () => undefined })
      for (const problem of surroundings.loaded.problems) remark(problem)
      const delegates = surroundings.loaded.settings.delegates
        .filter((delegate) => matches(delegate, tool))
        .map(({ command }) => redact(command))
      report({ json }, { ...assessment, gates: { ran, verdicts }, delegates }, describe)
    })
}
