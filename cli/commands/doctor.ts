import type { Command } from 'commander'
import { loadSettings } from '../../settings/load.js'
import { type Paths, pathsFor } from '../../settings/paths.js'
import { Fault } from '../../toolcall/fault.js'
import { projectOf } from '../../toolcall/project.js'
import { oneLine } from '../../toolcall/quote.js'
import { plural } from '../../toolcall/text.js'
import { checkDaemon } from '../doctor/daemon.js'
import { checkDisk } from '../doctor/disk.js'
import { type Finding, findingsOf } from '../doctor/finding.js'
import { checkHooks } from '../doctor/hooks.js'
import { checkRules } from '../doctor/rules.js'
import { type JsonFlag, jsonOption, report } from '../output.js'

function checkSettings(paths: Paths): Finding[] {
  const { ok, warning, fault } = findingsOf('settings')
  const { problems } = loadSettings(paths, projectOf(process.cwd()).root)
  const judge = (problem: string) =>
    problem.includes('advisor trust')
      ? warning(problem, 'Trust it only if you have read it.')
      : fault(problem, 'Correct the file.')
  return problems.length ? problems.map(judge) : [ok('Valid.')]
}

const describe = ({ check, status, message, remedy }: Finding): string[] => [
  `${status.padEnd(8)} ${check.padEnd(9)} ${oneLine(message, 600)}`,
  ...(remedy ? [`${' '.repeat(19)}${remedy}`] : []),
]

export function register(program: Command): void {
  program
    .command('doctor')
    .description(
      'check hooks, daemon, port, model, index, disk, settings and rules, and name the remedy for each fault',
    )
    .addOption(jsonOption())
    .action(async (options: JsonFlag) => {
      const paths = pathsFor()
      const checks = [
        ...(await checkHooks(paths)),
        ...(await checkDaemon(paths)),
        ...(await checkDisk(paths)),
        ...checkSettings(paths),
        ...(await checkRules()),
      ]
      const faults = checks.filter(({ status }) => status === 'fault')
      report(options, { ok: !faults.length, checks }, () => checks.flatMap(describe))
      const [first] = faults
      if (first) throw new Fault('unhealthy', `${plural(faults.length, 'fault')}. ${first.message} ${first.remedy}`)
    })
}
