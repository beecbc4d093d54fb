import { checks } from './families/checks.js'
import { files } from './families/files.js'
import { git } from './families/git.js'
import { machine } from './families/machine.js'
import { project } from './families/project.js'
import { shell } from './families/shell.js'
import { temporary } from './families/temporary.js'
import { usage } from './families/usage.js'

export const WORDINGS = { ...shell, ...usage, ...files, ...project, ...git, ...temporary, ...checks, ...machine }

/** What an error is about. Tags are never stored, so a new wording also applies to old records. */
export type ErrorTag = keyof typeof WORDINGS

export const ERROR_TAGS = Object.keys(WORDINGS) as ErrorTag[]
export const MACHINE_TAGS = Object.keys(machine) as ErrorTag[]
/** The cause lies in how or where the program runs, so other arguments would meet it too. */
export const SETUP_TAGS: ErrorTag[] = [
  'missing-module',
  'missing-variable',
  'wrong-version',
  'wrong-installer',
  'not-installed',
  'no-project',
]

const NAME = /['"`‘’]?([^\s'"`‘’]+)['"`‘’]?/.source
const compiled = new Map<ErrorTag, RegExp[]>()

export function patternsOf(tag: ErrorTag): RegExp[] {
  const patterns =
    compiled.get(tag) ?? WORDINGS[tag].map(([{ source, flags }]) => new RegExp(source.replace('<name>', NAME), flags))
  compiled.set(tag, patterns)
  return patterns
}

/** Whether one line, such as a cause's message, has any of these tags. */
export const hasTag = (line: string, ...tags: ErrorTag[]): boolean =>
  tags.some((tag) => patternsOf(tag).some((pattern) => pattern.test(line)))

/** What a line names: `status` for "read-only variable: status" and the tag `reserved-variable`. */
export const subjectIn = (line: string, tag: ErrorTag): string | undefined =>
  patternsOf(tag)
    .map((pattern) => pattern.exec(line)?.[1])
    .find(Boolean)
