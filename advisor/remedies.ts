import { detached } from '../toolcall/bounded.js'
import type { Observation } from '../toolcall/observation.js'
import { isEdit } from '../toolcall/parameters.js'
import { isCheck, onlyViews } from '../toolcall/shell/roles.js'
import { isBypass } from './bypass.js'
import { type Fix, fixFor, parameterPrints, parameterWords, typed } from './fixes.js'
import type { Knowledge, Lesson, OpenFailure, Remedy, Session } from './knowledge.js'
import { lessonAt, signatureOf } from './lessons.js'
import type { Anatomy, FoundPart } from './parts.js'

const MAX_OPEN = 8
/** How many calls after a failure its fix may come. */
const WINDOW = 12
/** With more steps than this between a failure and its passing, nobody can say which of them helped. */
const MAX_STEPS = 2
const ROUTINE = /^(?:git (?:add|commit|push)|clear|open|code)$/

/** Starts to watch for what fixes a failure. */
export function awaitFix(
  session: Session,
  { id, agent_id, tool, parameters }: Observation,
  anatomy: Anatomy,
  blamed: FoundPart,
  lessons: Lesson[],
): void {
  const { step } = blamed
  const failure = detached<OpenFailure>({
    id,
    agent: agent_id,
    tool,
    head: step?.head ?? [],
    words: step ? step.words.slice(0, 20).map((word) => word.slice(0, 100)) : parameterWords(parameters),
    place: blamed.place ?? anatomy.parts.find(({ type }) => type === 'edit')?.place,
    parameters: anatomy.steps.length ? {} : parameterPrints(parameters),
    callKey: anatomy.whole.key,
    lessons: lessons.map(({ scope, part }) => ({ scope, key: part.key })),
    age: 0,
    steps: [],
  })
  session.open = [...session.open.filter(({ callKey }) => callKey !== failure.callKey).slice(1 - MAX_OPEN), failure]
}

/** The steps of a call that could have removed a cause. An edit or a bypass counts, but has no text to offer. */
function stepsTaken({ id }: Observation, anatomy: Anatomy, until?: FoundPart): OpenFailure['steps'] {
  if (isEdit(anatomy.call)) return [{ id }]
  const steps = until ? anatomy.steps.slice(0, until.step ? anatomy.steps.indexOf(until.step) : 0) : anatomy.steps
  const prepares = (command: (typeof steps)[number]['command']) => !isCheck(command) || /\bbuild\b/.test(command.text)
  const taken = steps.filter(
    ({ works, command, head }) => works && !onlyViews(command) && prepares(command) && !ROUTINE.test(head.join(' ')),
  )
  if (!taken.length) return []
  const offered = !isBypass(anatomy) && taken.every(({ command }) => command.stdin === undefined)
  return [detached({ id, text: offered ? taken.slice(0, 3).map(typed).join(' && ') : undefined })]
}

function stepFix(steps: OpenFailure['steps']): (Fix & { evidence: string }) | undefined {
  const last = steps.at(-1)
  if (!last || steps.length > MAX_STEPS || steps.some(({ text }) => text === undefined)) return undefined
  return { text: steps.map(({ text }) => text).join(' && '), evidence: last.id }
}

/** Pairs a call that worked with the failures before it that it fixes, or that it shows to be over. */
export function pairFixes(knowledge: Knowledge, session: Session, observation: Observation, anatomy: Anatomy): void {
  session.open = session.open.filter((failed) => {
    if (failed.agent !== observation.agent_id) return true
    let settled = false
    for (const { scope, key } of failed.lessons) {
      const lesson = lessonAt(knowledge, scope, key)
      if (!lesson) continue
      const again = lesson.retiredBy === observation.id && !isEdit(observation)
      const found = anatomy.parts.find((part) => part.key === key)
      const stillHasIt =
        found !== undefined && !isEdit(observation) && lesson.kind !== 'too-large' && lesson.kind !== 'directory'
      const helped =
        again && found && lesson.kind !== 'refusal'
          ? stepFix([...failed.steps, ...stepsTaken(observation, anatomy, found)])
          : undefined
      const fix = again || stillHasIt ? helped : fixFor(failed, lesson, anatomy)
      settled ||= again && found !== undefined
      if (!fix || isBypass(anatomy)) continue
      const remedy: Remedy = {
        evidence: observation.id,
        ...fix,
        project: observation.project,
        error: signatureOf(lesson.message),
        ...(helped && { first: true }),
      }
      lesson.remedy = detached(remedy)
      for (const setback of session.setbacks)
        if (setback.callKey === failed.callKey) setback.remedy ??= lesson.remedy.text
      settled = true
    }
    if (observation.tool === 'Read' && anatomy.parts.some(({ place }) => place === failed.place)) failed.reread = true
    if (failed.steps.length <= MAX_STEPS) failed.steps.push(...stepsTaken(observation, anatomy))
    return !settled && ++failed.age < WINDOW
  })
}

/** A lesson's remedy as it may be shown in a project: one for this very error, and nothing of another project's. */
export function remedyOf(
  knowledge: Knowledge,
  { remedy, message, basis, kind }: Lesson,
  project?: string,
): Remedy | undefined {
  if (!remedy || knowledge.disproved.has(remedy.evidence)) return undefined
  if ((basis !== 'named' || kind === 'other') && remedy.error !== signatureOf(message)) return undefined
  if (project === undefined || remedy.project === project) return remedy
  return remedy.portable === undefined ? undefined : { ...remedy, text: remedy.portable }
}
