import type { Command } from 'commander'
import type { Backtest } from '../../advisor/index.js'
import { plural } from '../../toolcall/text.js'
import { parseMoment, parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'
import { replayHistory } from '../replay.js'

const percent = (share: number | null) => (share === null ? 'n/a' : `${Math.round(share * 100)}%`)

function describe(result: Backtest): string[] {
  if (!result.calls) return ['There are no calls to replay. `advisor import` reads the transcripts on this machine.']
  return [
    `Replayed ${plural(result.calls, 'call')} in ${plural(result.sessions, 'session')}, with ${plural(result.mistakes, 'mistake')}.`,
    `Precision: ${percent(result.precision)}, ${result.right} of ${plural(result.warnings, 'warning')}`,
    `  HIGH and CRITICAL: ${percent(result.precisionHigh)} of ${result.highs}`,
    ...result.calibration.map(
      ({ confidence, warnings, right }) => `  confidence from ${confidence}: ${right} of ${warnings}`,
    ),
    `Repeats caught: ${percent(result.repeatsWarned)}, ${result.repeatsCaught} of ${result.repeats}`,
    `  stopped before they ran: ${result.repeatsStopped}`,
    `False warnings per session: ${result.falsePerSession}, and ${result.worstSessionFalse} in the worst`,
    `Warnings with a remedy: ${percent(result.withRemedy)}`,
    `Warnings on checks that then reported faults: ${result.onFindings}`,
  ]
}

export function register(program: Command): void {
  program
    .command('backtest')
    .description('replay your own history, without look-ahead, and show how often the warnings would have been right')
    .option('--project <project>', 'score only this project, by id or folder (`.` is this one)', parseProject)
    .option('--since <when>', 'score only calls since an age such as 30d, or a date', parseMoment)
    .addOption(jsonOption())
    .action(async ({ json, ...scored }: JsonFlag & { project?: string; since?: string }) => {
      report({ json }, await replayHistory(scored), describe)
    })
}
