import { declaresScript } from '../../commands/declared-scripts.js'
import { isScratch } from '../../commands/places.js'
import { subjectIn, tokenCounts } from '../../observer/errors/index.js'
import { locate } from '../../toolcall/locate.js'
import { programOf } from '../wording.js'
import { MACHINE, type Probes } from './learned-state.js'
import { type Lesson, lastAt } from './lesson-fields.js'
import { isAboutScript } from './lesson-match.js'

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

/** About a temporary file that one session met. No later session will. */
export const isOneOff = ({ part, sessions, kind }: Lesson): boolean =>
  /^(?:read|path|glob)$/.test(part.type) && kind !== 'refusal' && sessions < 2 && isScratch(part.value)
