import { type Command, Option } from 'commander'
import { connectCaughtUp } from '../../client/connect.js'
import type { Shown } from '../../daemon/data/show.js'
import type { StoredCall } from '../../stats/schema.js'
import { END_OF_TURN } from '../../stats/stops.js'
import { duration } from '../../stats/text.js'
import { commandOf, summaryOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import { LEFT_OUT } from '../../toolcall/recipe-words.js'
import { plural } from '../../toolcall/text.js'
import { localTime, reasonsOf, TIME_ZONE_NOTE } from '../describe-call.js'
import { parseCount } from '../options.js'
import { type JsonFlag, jsonOption, report, section } from '../output.js'
import { type ProjectNames, projectNames } from '../projects.js'

type ShownAs<Type> = Extract<Shown, { type: Type }>

const PAGE = 20
/** Stored text is cut long before this. */
const WHOLE = 100_000

const field = (name: string, value: string | false | undefined): string[] =>
  value ? [`${`${name}:`.padEnd(13)}${oneLine(value, WHOLE)}`] : []

/** Stored text with its lines and their indentation, but none of its control characters. */
const linesOf = (text = ''): string[] =>
  text ? text.split('\n').map((line) => `${/^[ \t]*/.exec(line)?.[0]}${oneLine(line, WHOLE)}`) : []

function outcomeOf({ observation, decision }: StoredCall): string {
  if (decision?.tool === END_OF_TURN) return decision.decision === 'deny' ? 'SENT BACK' : 'RECORDED'
  return observation?.outcome ?? (decision?.decision === 'deny' ? 'BLOCKED' : 'NO RESULT')
}

function callLine(call: StoredCall): string {
  const { id = '', timestamp = '' } = call.observation ?? call.decision ?? {}
  const summary = call.observation ? summaryOf(call.observation) : (call.decision?.summary ?? '')
  return `${localTime(timestamp)}  ${outcomeOf(call)}  ${oneLine(summary, 100)}  (${oneLine(id)})`
}

function describeLesson({ lesson, worked }: ShownAs<'lesson'>, { nameOf }: ProjectNames): string[] {
  const { id, subject, description, project, level, state, muted, flagged, occurrences, sessions, cost_ms } = lesson
  const cost = cost_ms > 0 ? `, ${duration(cost_ms)} lost` : ''
  return [
    `Lesson ${id}: ${oneLine(subject, 300)}`,
    oneLine(description, WHOLE),
    '',
    ...field('Project', project ? nameOf(project) : 'every one on this machine'),
    ...field('State', muted ? 'muted' : flagged ? `flagged, ${level}` : state === 'live' ? level : state),
    ...field('Note', lesson.note),
    ...field('Seen', `${plural(occurrences, 'call')} in ${plural(sessions, 'session')}${cost}`),
    ...field('First', localTime(lesson.first_occurrence)),
    ...field('Last', localTime(lesson.last_occurrence)),
    ...field('What worked', lesson.remedy),
    ...section('Calls that worked', worked.map(callLine)),
  ]
}

function describeCall(call: ShownAs<'call'>, { nameOf }: ProjectNames): string[] {
  const { observation, decision, lessons } = call
  const { id = '', timestamp = '', project = '', session_id, agent_id } = observation ?? decision ?? {}
  const isClaim = decision?.tool === END_OF_TURN
  const input = observation && (commandOf(observation) ?? JSON.stringify(observation.parameters, null, 2))
  return [
    `${isClaim ? 'Claim' : 'Call'} ${oneLine(id)}: ${outcomeOf(call)}`,
    '',
    ...field('Time', localTime(timestamp)),
    ...field('Took', observation?.duration_ms !== undefined && duration(observation.duration_ms)),
    ...field('Project', nameOf(project)),
    ...field('Folder', observation?.cwd),
    ...field('Branch', observation?.branch),
    ...field('Session', session_id),
    ...field('Subagent', agent_id),
    ...field('Shared by', observation?.origin),
    ...field('Cause', observation?.cause?.message),
    ...section(isClaim ? 'Said' : oneLine((observation ?? decision)?.tool ?? ''), linesOf(input ?? decision?.summary)),
    ...section(
      'Steps',
      (call.steps ?? []).map(({ outcome, text }) => `${outcome.padEnd(13)}${oneLine(text, 100)}`),
    ),
    ...section('Output', linesOf(observation?.output)),
    ...section('Decided', decision ? reasonsOf(decision) : []),
    ...section(
      'Lessons',
      lessons.map((lesson) => `${lesson.id}  ${oneLine(lesson.description, 400)}`),
    ),
  ]
}

const describeSession = ({ session }: ShownAs<'session'>, { nameOf }: ProjectNames): string[] => [
  `Session ${oneLine(session.id)}${session.imported ? ' (imported)' : ''}`,
  '',
  ...field('Project', nameOf(session.project)),
  ...field('Branch', session.branch),
  ...field('Time', `${localTime(session.from)} to ${localTime(session.to)}`),
  ...field('Calls', `${plural(session.calls, 'call')}, ${plural(session.mistakes, 'mistake')}`),
]

const describeRecipe = ({ recipe }: ShownAs<'recipe'>, { nameOf }: ProjectNames): string[] => [
  `Recipe ${recipe.id}`,
  oneLine(recipe.description, WHOLE),
  '',
  ...field('Project', nameOf(recipe.project)),
  ...field('Briefed', recipe.left_out ? `no: ${LEFT_OUT[recipe.left_out]}` : 'yes'),
  ...field('Seen', recipe.runs > 0 && `${plural(recipe.runs, 'run')} in ${plural(recipe.sessions, 'session')}`),
  ...field('Last', recipe.last_worked && localTime(recipe.last_worked)),
]

const RELATED = {
  lesson: 'Learned from',
  recipe: 'Learned from',
  call: 'Identical calls',
  session: 'Calls that did not simply work',
}

function describe(shown: Shown, names: ProjectNames, page: number): string[] {
  const { type, calls, total } = shown
  const left = total - page * PAGE
  return [
    ...(type === 'lesson' ? describeLesson(shown, names) : []),
    ...(type === 'recipe' ? describeRecipe(shown, names) : []),
    ...(type === 'call' ? describeCall(shown, names) : []),
    ...(type === 'session' ? describeSession(shown, names) : []),
    ...section(`${RELATED[type]} (${total})`, [
      ...calls.map(callLine),
      ...(left > 0 ? [`${left} more: add --page ${page + 1}.`] : []),
    ]),
    '',
    TIME_ZONE_NOTE,
  ]
}

export function register(program: Command): void {
  program
    .command('show')
    .description('show one lesson, recipe, call, rule or session, whole')
    .argument('<id>', 'any id that advisor prints')
    .addOption(new Option('--page <number>', `of the calls that belong to it, ${PAGE} each`).argParser(parseCount))
    .addOption(jsonOption())
    .action(async (id: string, { json, page = 1 }: JsonFlag & { page?: number }) => {
      const client = await connectCaughtUp()
      const shown = await client.get<Shown>('/show', { id, offset: (page - 1) * PAGE, limit: PAGE })
      const names = await projectNames(client)
      report({ json }, shown, () => describe(shown, names, page))
    })
}
