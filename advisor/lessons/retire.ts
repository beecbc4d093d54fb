import { installs, installsGlobally } from '../../commands/effects/installs.js'
import { isManifest } from '../../commands/manifests.js'
import { hasStepTrait, installsSystemPackages, readiesProgram } from '../../commands/step-traits.js'
import { type ErrorTag, hasTag, linesOf } from '../../observer/errors/index.js'
import { baseName } from '../../toolcall/locate.js'
import type { Observation } from '../../toolcall/observation.js'
import { isEdit } from '../../toolcall/parameters.js'
import { isCureNeedless } from '../cures/withdraw.js'
import { placeOf } from '../parts/context-parts.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { identifiersIn, part } from '../parts/part.js'
import { programOf } from '../wording.js'
import { type LearnedState, MACHINE, type Session, teamScope } from './learned-state.js'
import { lessonAt, lessonsOf, lessonsOfScopes } from './lesson.js'
import { type Lesson, lastAt } from './lesson-fields.js'
import { isAboutName, isAboutScript, linesAsked, type Match, putsToTest } from './lesson-match.js'
import { allowLines, keepEdit, retire } from './tally.js'

/** After this many edits that stayed, a file is plainly being worked on. */
const ENOUGH_EDITS_KEPT = 8

const isAboutDependency = ({ kind, part, scope }: Lesson): boolean =>
  kind === 'missing-module' ||
  (kind === 'missing-program' && scope !== MACHINE && part.type !== 'tool') ||
  (kind === 'missing-path' && /node_modules|venv|vendor/.test(part.value))

/** Whether a package is a newer version or a plugin of the program that lacked a command or an option: `pytest-cov`. */
function isExtendedBy(lesson: Lesson, name: string, justFailed: boolean): boolean {
  if (!lesson.kind.startsWith('unknown-') || isAboutScript(lesson)) return false
  const lacked = lesson.part.value.replace(/^.* |^-+/, '')
  const isPlugin = (word: string) => name === `${word}-${lacked}` || (justFailed && name.startsWith(`${word}-`))
  return lesson.by.split(' ').some((word) => name === word || isPlugin(word))
}

/** With `cargo-deny` installed, `cargo deny` needs no other way to be started. */
const isPluginOf = ({ kind, by }: Lesson, name: string): boolean =>
  kind === 'unknown-command' && name === by.replace(' ', '-')

function end(lesson: Lesson | undefined, { id, timestamp, origin, project }: Observation): void {
  if (!lesson || lesson.retiredBy !== undefined || lastAt(lesson) > Date.parse(timestamp)) return
  // What works for a team-mate says nothing of this machine, or of what this person wants.
  if (!origin || lesson.scope === teamScope(project)) retire(lesson, id)
}

function proves(match: Match, parsed: ParsedCall): boolean {
  const { lesson, found } = match
  if (!putsToTest(match, parsed)) return false
  if (lesson.kind === 'too-large' && lesson.part.type === 'read') return parsed.call.parameters.limit === undefined
  if (!found.step || lesson.kind === 'refusal') return true
  if (found.step.guarded && !(found.step.decides && found.step.command.joiner !== '||')) return false
  return lesson.part.type !== 'path' || !hasStepTrait(found.step.head, 'provesNoPath')
}

/** `| tail -3` hides the status and cuts the error off, and leaves the usage that follows it. */
function mayHaveFailed({ lesson, found }: Match, { output = '' }: Observation): boolean {
  const shows = (...tags: ErrorTag[]) => linesOf(output).some((line) => hasTag(line, ...tags))
  if (lesson.part.type === 'syntax')
    return found.step?.decides === false || shows('missing-path', 'missing-program', 'unparsed')
  const isHidden = lesson.basis === 'named' && found.step?.decides === false
  return isHidden && (output.includes(lesson.message) || shows('shows-usage'))
}

/** The lessons whose cause a call removed without putting it to the test: it installed, wrote or committed the thing. */
function* causesRemoved(
  learned: LearnedState,
  session: Session,
  { call, steps, parts, name }: ParsedCall,
): Generator<Lesson | undefined> {
  const all = () => lessonsOfScopes(learned, [call.project])
  const own = () => all().filter(({ reach }) => !reach)
  // What a session does after a failure that nothing has fixed yet is likely meant for it.
  const open = session.open
    .flatMap((failed) => (failed.inherited ? [] : lessonsOf(learned, failed)))
    .filter(({ reach }) => !reach)
  if (steps.some(({ head }) => hasStepTrait(head, 'bringsRevisions')))
    yield* open.filter(({ part }) => part.type === 'revision')
  if (steps.some(({ head }) => hasStepTrait(head, 'commits'))) yield* own().filter(({ editsKept }) => editsKept)
  for (const step of steps.filter(({ command }) => installs(command))) {
    if (step.command.remote) continue
    const lessons = own()
    yield* lessons.filter(isAboutDependency)
    if (installsSystemPackages(step.command)) yield* open.filter(({ kind }) => kind === 'missing-program')
    for (const word of [...step.head.slice(2), ...step.words]) {
      const added = baseName(word).replace(/[@=].*/, '')
      if (installsGlobally(step.command)) yield lessonAt(learned, MACHINE, part('program', '', added).key)
      yield* all().filter((lesson) => lesson.reach && isPluginOf(lesson, added))
      yield* lessons.filter((lesson) => isExtendedBy(lesson, added, open.includes(lesson)))
    }
  }
  for (const step of steps.filter(({ head }) => readiesProgram(head))) {
    const here = ({ folder }: Lesson) => !step.head.includes('init') || folder === name(placeOf(step))
    const vague = own().filter(({ kind, basis }) => kind === 'other' && basis !== 'named')
    yield* vague.filter((lesson) => programOf(lesson.by) === step.head[0] && here(lesson))
  }
  for (const { value } of parts.filter(
    ({ type, step }) => type === 'path' && step && hasStepTrait(step.head, 'makesExecutable'),
  ))
    yield* own().filter(({ notExecutable }) => notExecutable === value)
  const file = parts.find(({ type }) => type === 'edit' || type === 'read')
  if (file?.type === 'edit' && open.length) {
    const written = identifiersIn([file.value, call.parameters.new_string, call.parameters.content].join(' '))
    yield* open.filter((lesson) => isAboutName(lesson) && written.includes(lesson.part.value.replace(/.*[ :]/, '')))
  }
  if (file?.type === 'edit' && isManifest(baseName(file.value))) {
    yield* own().filter(isAboutScript)
  }
  if (file?.type === 'edit' && call.tool === 'Write') {
    const written = baseName(file.value).toLowerCase()
    yield* own().filter(({ message }) => hasTag(message, 'no-project') && message.toLowerCase().includes(written))
  }
  if (file?.type === 'edit' && baseName(file.value) === '.gitignore')
    yield* own().filter(({ kind }) => kind === 'ignored-path')
  if (file && call.tool === 'Write') yield lessonAt(learned, call.project, part('read', '', file.value).key)
}

/** Ends the lessons that a call which worked has proved to be over. */
export function retireProved(
  learned: LearnedState,
  session: Session,
  observation: Observation,
  parsed: ParsedCall,
  matches: Match[],
): void {
  for (const match of matches) {
    const { lesson } = match
    if (lesson.reach) {
      if (isCureNeedless(learned, match, observation, parsed)) end(lesson, observation)
    } else if (lesson.kind !== 'rollback') {
      if (proves(match, parsed) && !mayHaveFailed(match, observation)) end(lesson, observation)
      else if (lesson.tooManyLines && putsToTest(match, parsed)) allowLines(lesson, linesAsked(parsed.call.parameters))
    } else if (isEdit(observation)) {
      // Every edit works before it is rolled back, so only edits that stay speak against the lesson.
      if (keepEdit(lesson) >= ENOUGH_EDITS_KEPT) end(lesson, observation)
    }
  }
  for (const lesson of causesRemoved(learned, session, parsed)) end(lesson, observation)
}

/** A call that failed further on has still shown that its program, subcommand and options exist. */
export function retireOnTheWay(observation: Observation, parsed: ParsedCall, matches: Match[]): void {
  const kind = observation.cause?.kind
  const first = parsed.steps.find(({ works }) => works)
  for (const match of matches) {
    const { lesson, found } = match
    if (lesson.reach || lesson.kind === kind || !proves(match, parsed) || observation.output?.includes(lesson.message))
      continue
    const ranThrough = kind === 'finding' && /^(?:missing-|unknown-)/.test(lesson.kind)
    const started =
      lesson.part.type === 'program' &&
      found.step === first &&
      /^(?:other|unknown-|missing-module)/.test(kind ?? '') &&
      observation.cause?.message !== ''
    if (ranThrough || started) end(lesson, observation)
  }
}
