import { hasBlank, isMuted, type LearnedState, type Lesson, lessonsOfScopes, teamScope } from '../advisor/index.js'
import { hasTrait } from '../commands/programs.js'
import { hasTag, MACHINE_TAGS } from '../observer/errors/index.js'

/** A call to share. A success names the mistake that it followed, if that is the member's own. */
export interface Candidate {
  id: string
  after?: string
}

/** What is installed, how the shell globs and what one session has read say nothing about the project. */
const LOCAL_KINDS = new Set(['missing-program', 'missing-module', 'unmatched-glob', 'stale-file'])
const LOCAL_PATH = /^[/~$]|^\.\.(?:\/|$)|(?:^|\/)(?:node_modules|\.?venv|\.git)(?:\/|$)/
/** The error names a word of the call, and so says "unauthorized" or "not-installed" only because the call does. */
const WRONG_WORD_KINDS = new Set([
  'unknown-option',
  'unknown-command',
  'missing-path',
  'ignored-path',
  'directory',
  'too-large',
])

/** `cargo nextest` may be a wrong subcommand, or one that this machine has not installed. */
const lacksPlugin = ({ kind, part }: Lesson): boolean =>
  kind === 'unknown-command' && hasTrait(part.owner || part.value.replace(/ \S+$/, ''), 'takesPlugins')

function isAboutMachine(lesson: Lesson): boolean {
  const { kind, part, basis, message } = lesson
  const namesPath = /^(?:path|folder|setting|read|edit)$/.test(part.type)
  if (LOCAL_KINDS.has(kind) || (namesPath && LOCAL_PATH.test(part.value)) || lacksPlugin(lesson)) return true
  // The call that worked holds the value that `DATABASE_URL=…` leaves out.
  if (hasBlank(lesson.remedy?.correction?.edits ?? [])) return true
  if (kind === 'refusal' || (basis === 'named' && WRONG_WORD_KINDS.has(kind))) return false
  return (kind === 'missing-path' && hasTag(message, 'home-settings')) || hasTag(message, ...MACHINE_TAGS)
}

function candidatesOf({ evidence, remedy, retiredBy }: Lesson, timeOf: (id: string) => number): Candidate[] {
  const successes = [remedy?.evidence, retiredBy].flatMap((id) => {
    const after = id && evidence.find(({ at }) => at <= timeOf(id))?.id
    return after ? [{ id, after }] : []
  })
  return [...evidence.map(({ id }) => ({ id })), ...successes]
}

/** The calls behind a project's lessons, and those that ended a team-mate's. Only the member's own may then leave. */
export function worthSharing(learned: LearnedState, project: string, timeOf: (id: string) => number): Candidate[] {
  const lessonsIn = (scope: string) => lessonsOfScopes(learned, [scope])
  const own = lessonsIn(project).filter((lesson) => !isMuted(learned, lesson) && !isAboutMachine(lesson))
  const ended = lessonsIn(teamScope(project)).flatMap(({ retiredBy }) => (retiredBy ? [{ id: retiredBy }] : []))
  return [...own.flatMap((lesson) => candidatesOf(lesson, timeOf)), ...ended]
}
