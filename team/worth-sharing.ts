import { type Knowledge, type Lesson, teamScope } from '../advisor/knowledge.js'

/** A call to share. A success names the mistake that it followed, if that is the member's own. */
export interface Candidate {
  id: string
  after?: string
}

/** What is installed, how the shell globs and what one session has read say nothing about the project. */
const LOCAL_KINDS = new Set(['missing-program', 'missing-module', 'unmatched-glob', 'stale-file'])
const LOCAL_PATH = /^[/~$]|^\.\.(?:\/|$)|(?:^|\/)(?:node_modules|\.?venv|\.git)(?:\/|$)/
const LOCAL_TROUBLE =
  /permission denied|operation not permitted|EACCES|EPERM|EADDRINUSE|address already in use|ECONNREFUSED|connection refused|docker daemon|no space left|ENOSPC|not logged in|auth login|gpg failed|java runtime|^sudo: |index\.lock|not a git repository/i

function isAboutMachine({ kind, part, message }: Lesson): boolean {
  const namesPath = /^(?:path|folder|setting|read|edit)$/.test(part.type)
  return (
    LOCAL_KINDS.has(kind) ||
    (namesPath && LOCAL_PATH.test(part.value)) ||
    (kind !== 'refusal' && LOCAL_TROUBLE.test(message))
  )
}

function candidatesOf({ evidence, remedy, retiredBy }: Lesson, timeOf: (id: string) => number): Candidate[] {
  const successes = [remedy?.evidence, retiredBy].flatMap((id) => {
    const after = id && evidence.find(({ at }) => at <= timeOf(id))?.id
    return after ? [{ id, after }] : []
  })
  return [...evidence.map(({ id }) => ({ id })), ...successes]
}

/** The calls behind a project's lessons, and those that ended a team-mate's. Only the member's own may then leave. */
export function worthSharing(knowledge: Knowledge, project: string, timeOf: (id: string) => number): Candidate[] {
  const lessonsIn = (scope: string) => [...(knowledge.lessons.get(scope)?.values() ?? [])]
  const own = lessonsIn(project).filter((lesson) => !knowledge.muted.has(lesson.id) && !isAboutMachine(lesson))
  const ended = lessonsIn(teamScope(project)).flatMap(({ retiredBy }) => (retiredBy ? [{ id: retiredBy }] : []))
  return [...own.flatMap((lesson) => candidatesOf(lesson, timeOf)), ...ended]
}
