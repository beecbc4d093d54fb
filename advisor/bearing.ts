import { isEdit } from '../toolcall/parameters.js'
import { onlyViews } from '../toolcall/shell/roles.js'
import { type Knowledge, type Lesson, MACHINE, scopesOf } from './knowledge.js'
import { type Anatomy, type FoundPart, part } from './parts.js'
import type { Step } from './steps.js'

/** A lesson, and the part of a call that it is about. */
export interface Match {
  lesson: Lesson
  found: FoundPart
}

/** How many lines a Read without a limit asks for. */
const DEFAULT_LINES = 2000
const NEEDS_ITS_FILES =
  /^(?:cat|ls|cd|head|tail|wc|sed|awk|e?grep|rg|find|jq|diff|source|stat|git (?:add|diff|mv|rm)|python[\d.]*|node|bash|sh)$/

const before = (steps: Step[], step?: Step): Step[] => (step ? steps.slice(0, steps.indexOf(step)) : [])

/** Whether a step runs with another PATH than the shell's own. */
export const changesPath = (steps: Step[], step?: Step): boolean =>
  step?.command.env.PATH !== undefined ||
  before(steps, step).some(
    ({ command }) => /^(?:source|\.|nvm|conda|eval)$/.test(command.program) || /\bPATH=/.test(command.text),
  )

export const linesAsked = ({ limit, offset }: Record<string, unknown>): number =>
  limit === undefined ? (Number(offset) > 1 ? 0 : DEFAULT_LINES) : Number(limit)

/** Whether the call uses the part in the way that the lesson is about, so that its outcome tests the lesson. */
export function putsToTest({ lesson, found }: Match, { call, steps }: Anatomy): boolean {
  if (lesson.scope === MACHINE && changesPath(steps, found.step)) return false
  if (lesson.lines !== undefined && lesson.kind === 'too-large') return linesAsked(call.parameters) >= lesson.lines
  if (lesson.kind === 'ignored-path') return !found.step?.words.some((word) => /^(?:-f|--force)$/.test(word))
  return true
}

/** Whether the call would meet the lesson's cause, and mind: it does not first remove it, or allow for it. */
export function wouldMeet(match: Match, anatomy: Anatomy): boolean {
  const { lesson, found } = match
  const { step } = found
  if (!putsToTest(match, anatomy)) return false
  if (lesson.kind === 'refusal' || lesson.kind === 'harmful' || lesson.kind === 'unmatched-glob') return true
  const earlier = before(anatomy.steps, step)
  if (lesson.kind === 'missing-program' || lesson.kind === 'missing-module') {
    const prepared = earlier.some(
      (other) =>
        installs(other) ||
        (/^(?:which|command|type)$/.test(other.command.program) &&
          other.words.includes(found.value) &&
          step?.command.joiner === '&&'),
    )
    if (prepared) return false
  }
  if (step?.guarded) return false
  if (lesson.part.type !== 'path') return true
  if (!step) return !isEdit(anatomy.call)
  const head = step.head.join(' ')
  const needed = NEEDS_ITS_FILES.test(head) || head === lesson.by || found.word === step.command.path
  return needed && found.word !== undefined && step.decides && earlier.every(({ command }) => onlyViews(command))
}

export const installs = ({ head, words }: Step): boolean =>
  head[0] !== 'git' &&
  [...head.slice(1), ...words.slice(0, 3)].some((word) => /^(?:install|i|add|ci|sync|-S)$/.test(word))

/** Every lesson about a part of the call, live or not. One look-up per part and scope. */
export function matchesOf(knowledge: Knowledge, { call, parts }: Anatomy): Match[] {
  const matches: Match[] = []
  for (const scope of scopesOf(call.project)) {
    const lessons = knowledge.lessons.get(scope)
    if (!lessons) continue
    for (const found of parts) {
      const lesson = lessons.get(found.key)
      if (lesson) matches.push({ lesson, found })
      // Nothing lies in a folder that is missing.
      const missing = found.type === 'folder' ? lessons.get(part('path', '', found.value).key) : undefined
      if (missing) matches.push({ lesson: missing, found })
    }
  }
  return matches
}
