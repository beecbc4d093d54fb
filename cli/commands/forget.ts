import type { Command } from 'commander'
import { connect } from '../../client/connect.js'
import type { ForgetPlan } from '../../daemon/data/forget-plan.js'
import type { ForgetResult } from '../../daemon/routes/forget.js'
import { loadSettings } from '../../settings/load.js'
import { pathsFor } from '../../settings/paths.js'
import { Fault } from '../../toolcall/fault.js'
import { projectName } from '../../toolcall/project-name.js'
import { oneLine } from '../../toolcall/quote.js'
import { plural } from '../../toolcall/text.js'
import { parseMoment, parseProjectOrFolder } from '../options.js'
import { type JsonFlag, jsonOption, remark, report } from '../output.js'

const MAX_PATH_LENGTH = 1000
const SHOWN_LESSONS = 5

interface Options extends JsonFlag {
  project?: string
  olderThan?: string
  dryRun?: boolean
}

function describePlan({ projects, lessons, claims, feedback }: ForgetPlan, tense: 'goes' | 'went'): string[] {
  const ids = projects.map(({ id }) => id)
  const more = lessons.length - SHOWN_LESSONS
  return [
    ...(projects.length > 1 ? projects : []).map(
      ({ id, calls }) => `  ${plural(calls, 'call')} in ${oneLine(projectName(id, ids))}`,
    ),
    ...lessons.slice(0, SHOWN_LESSONS).map(({ id, subject }) => `Lesson ${id} ${tense} too: ${oneLine(subject)}`),
    ...(more > 0 ? [`And ${plural(more, 'more lesson')}.`] : []),
    ...(claims ? [`Also the record of ${plural(claims, 'claim')} that the agent made about them.`] : []),
    ...(feedback
      ? [`So ${tense === 'goes' ? 'do' : 'did'} your mutes, flags and notes on ${plural(feedback, 'lesson')}.`]
      : []),
  ]
}

export function register(program: Command): void {
  program
    .command('forget')
    .description('erase calls from the journal, the index and the disk; no import brings them back')
    .argument('[id...]', 'observations, or lessons and recipes with all of their evidence')
    .option('--project <project>', 'all calls of a project so far, by id or folder (`.` is this one)')
    .option('--older-than <age>', 'calls older than an age such as 90d, or than a date', parseMoment)
    .option('--dry-run', 'only say what would be erased')
    .addOption(jsonOption())
    .action(async (ids: string[], options: Options) => {
      const { project, olderThan: before } = options
      if (!ids.length && !project && !before)
        throw new Fault('no_target', 'Say what to forget: an id, --project or --older-than.')
      if (ids.length && (project || before))
        throw new Fault('two_targets', 'Give ids, or --project and --older-than, but not both.')
      const request = ids.length ? { ids } : { ...(project && parseProjectOrFolder(project)), before }
      const client = await connect()
      const plan = await client.post<ForgetPlan>('/forget/plan', request)
      if (options.dryRun)
        return report(options, plan, () => [
          `Would erase ${plural(plan.calls, 'call')}.`,
          ...describePlan(plan, 'goes'),
        ])

      report(options, await client.post<ForgetResult>('/forget', request), ({ forgotten, kept = [] }) => [
        `Erased ${plural(forgotten, 'call')}.`,
        ...describePlan(plan, 'went'),
        ...kept.map((root) => `Kept the calls of ${oneLine(root, MAX_PATH_LENGTH)}, which is a repository of its own.`),
      ])
      if (loadSettings(pathsFor()).settings.team.member)
        remark("Run `advisor sync` to erase it from the team's store too.")
    })
}
