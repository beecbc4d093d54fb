import { declaresScript } from '../../commands/declared-scripts.js'
import { isManifest } from '../../commands/manifests.js'
import { isScratch } from '../../commands/places.js'
import { subjectIn, tokenCounts } from '../../observer/errors/index.js'
import { lackedIn } from '../../observer/errors/lacks.js'
import { locate } from '../../toolcall/locate.js'
import { hasEdit } from '../cures/edits.js'
import type { ParsedCall } from '../parts/parsed-call.js'
import { programOf } from '../wording.js'
import { type LearnedState, MACHINE, type Probes } from './learned-state.js'
import { editsOf, type Lesson, lastAt, type Match } from './lesson-fields.js'
import { isAboutScript } from './lesson-match.js'
import { workedAt } from './successes.js'

/** Claude Code's limit, for an error that gives it in bytes. */
const USUAL_TOKEN_LIMIT = 25_000
/** A token of dense data is about two bytes, and one of code about four. */
const BYTES_PER_TOKEN = { least: 1.5, usual: 3.5 }

function hasShrunk(lesson: Lesson, { fileStat }: Probes, path?: string): boolean {
  const file = path === undefined ? undefined : fileStat?.(path)
  if (!file) return false
  const limit = tokenCounts(lesson.message).limit || USUAL_TOKEN_LIMIT
  return file.size < limit * BYTES_PER_TOKEN[file.mtimeMs > lastAt(lesson) ? 'usual' : 'least']
}

/** Whether this machine shows that a lesson's cause has gone. `place` is the path that the call in hand names. */
export function isCured(lesson: Lesson, probes: Probes, place?: string): boolean {
  const { pathExists, isExecutable, readText, hasProgram, root = lesson.root } = probes
  const { scope, kind, part, message, by, folder = '.', notExecutable } = lesson
  if (scope === MACHINE && kind === 'missing-program') return hasProgram?.(part.value) ?? false
  if (lesson.reach) return false
  const onDisk = (path?: string) => (path?.startsWith('/') ? path : undefined)
  const inTree = (name: string) => onDisk(root && locate(name, root))
  const holds = (probe?: (path: string) => boolean, path?: string) => path !== undefined && probe?.(path) === true

  // The manifest that another folder had may be here too by now.
  const lacked = hasEdit(editsOf(lesson), 'folder') ? lackedIn([message]) : []
  if (lacked.some((name) => isManifest(name) && holds(pathExists, inTree(`${folder}/${name}`)))) return true
  if (kind === 'missing-path' && part.type !== 'call')
    return holds(pathExists, onDisk(place) ?? (part.type === 'path' ? inTree(part.value) : undefined))
  if (kind === 'too-large' && part.type === 'read')
    return hasShrunk(lesson, probes, onDisk(place) ?? inTree(part.value))
  if (notExecutable) return holds(isExecutable, inTree(notExecutable))
  if (kind === 'missing-module') {
    const name = subjectIn(message, 'missing-module') ?? ''
    return /^[@\w]/.test(name) && holds(pathExists, inTree(`${folder}/node_modules/${name}`))
  }
  const project = isAboutScript(lesson) ? inTree(folder) : undefined
  const script = subjectIn(message, 'unknown-command') ?? ''
  return project !== undefined && declaresScript(programOf(by), script, (file) => readText?.(`${project}/${file}`))
}

/**
 * Whether a step used to work as it stands, so that its one failure was more likely about that day's code than about what
 * its cure changed. For an added option, it is enough that the same options have worked.
 */
export function hasDoneWithout(learned: LearnedState, { lesson, found }: Match, { call, parts }: ParsedCall): boolean {
  const edits = editsOf(lesson)
  // A first step is needed again in a fresh clone, and a hook may be new.
  if (lesson.kind === 'blocked' || lesson.reach?.convention || hasEdit(edits, 'first')) return false
  const form = parts.find(({ type, step }) => type === 'form' && step === found.step)
  const keys = form && hasEdit(edits, 'append') ? [found.key, form.key] : [found.key]
  return lesson.streak < 2 && keys.some((key) => (workedAt(learned, call.project, key) ?? Infinity) < lesson.first)
}

/** About a temporary file that one session met. No later session will. */
export const isOneOff = ({ part, sessions, kind }: Lesson): boolean =>
  /^(?:read|path|glob)$/.test(part.type) && kind !== 'refusal' && sessions < 2 && isScratch(part.value)
