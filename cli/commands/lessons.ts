import { type Command, Option } from 'commander'
import { connectCaughtUp } from '../../client/connect.js'
import type { LessonList, LessonSummary } from '../../toolcall/lesson.js'
import { oneLine } from '../../toolcall/quote.js'
import { plural } from '../../toolcall/text.js'
import { parseCount, parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'
import { type ProjectNames, projectNames } from '../projects.js'

function describeLesson(lesson: LessonSummary, { nameOf }: ProjectNames): string[] {
  const { id, level, state, muted, description, remedy, remedy_evidence, evidence, cost_ms, retired_by } = lesson
  const facts = [
    lesson.project ? nameOf(lesson.project) : 'this machine',
    `${plural(lesson.occurrences, 'call')} in ${plural(lesson.sessions, 'session')}`,
    cost_ms >= 1000 && `${Math.round(cost_ms / 1000)} s lost`,
    state === 'retired' && `retired by ${retired_by}`,
  ]
  return [
    `${id}  ${muted ? 'muted' : state === 'live' ? level : state}  ${oneLine(description, 600)}`,
    ...(remedy ? [`          What worked: ${oneLine(`${remedy} (${remedy_evidence})`, 400)}`] : []),
    `          ${oneLine(facts.filter(Boolean).join(', '), 300)}`,
    `          Evidence: ${oneLine(evidence.join(', '), 400)}`,
  ]
}

export function register(program: Command): void {
  program
    .command('lessons')
    .description('list what was learned, with its evidence')
    .option(
      '--project <project>',
      "only this project's and the machine's, by name, id or folder (`.` is this one)",
      parseProject,
    )
    .option('--all', 'add those that are retired, faded or too weak to warn on')
    .addOption(new Option('--limit <count>', 'at most this many').argParser(parseCount).default(50))
    .addOption(jsonOption())
    .action(async ({ json, ...query }: JsonFlag & { project?: string; all?: boolean; limit: number }) => {
      const client = await connectCaughtUp()
      const names = await projectNames(client)
      const list = await client.get<LessonList>('/lessons', { ...query, project: names.idOf(query.project) })
      report({ json }, list, ({ lessons, total }) => [
        ...lessons.flatMap((lesson) => describeLesson(lesson, names)),
        ...(total > lessons.length ? [`${plural(total - lessons.length, 'more lesson')}: raise --limit.`] : []),
        ...(total
          ? []
          : [
              query.all
                ? 'Nothing has been learned yet.'
                : 'No lesson is in force. `--all` adds weak and retired ones.',
            ]),
      ])
    })
}
