import { ANY_STRAY_GLOB, isProgramWide, type Lesson } from '../../advisor/index.js'
import { hasTag } from '../../observer/errors/index.js'

const MAX_WORDS = 8
const MAX_LENGTH = 140
const PLAIN_WORD = /^[\p{L}\p{N}_@%+=:,./~-]+$/u

/** The first sentence of a rule. Lessons that give the same one are merged. */
export interface Wording {
  order: string
  /** It can hold in several projects. */
  travels: boolean
}

/**
 * Stored text enters a rule only this way: a few plain words in backticks. Anything else is left out, not escaped,
 * because an agent will read the rule as its user's own words.
 */
export function span(text: string): string | undefined {
  const words = text.trim().split(' ')
  const plain = text.length <= MAX_LENGTH && words.length <= MAX_WORDS && words.every((word) => PLAIN_WORD.test(word))
  return plain ? `\`${words.join(' ')}\`` : undefined
}

function aboutCommand({ kind, message }: Lesson, command: string, ruledOut: boolean): Wording | undefined {
  const wording = (order: string, travels = true) => ({ order, travels })
  if (ruledOut) return wording(`Never run ${command}.`)
  switch (kind) {
    case 'unknown-option':
      return wording(`Never run ${command}: that option is unknown.`)
    case 'unknown-command':
      return hasTag(message, 'missing-script')
        ? wording(`Avoid running ${command}: that script is missing.`, false)
        : wording(`Never run ${command}: that command is unknown.`)
    case 'missing-program':
      return wording(`Avoid running ${command}: that program is missing.`)
    case 'refusal':
      return wording(`Ask before running ${command}.`)
    case 'blocked':
      return wording(`Never run ${command}: it gets blocked.`)
    case 'timeout':
      return wording(`Avoid running ${command}: it times out.`, false)
    case 'other':
      return wording(`Avoid running ${command}: it keeps failing.`, false)
    default:
      return undefined
  }
}

function aboutPath({ kind, part }: Lesson, path: string, ruledOut: boolean): string | undefined {
  const edits = part.type === 'edit' || part.type === 'rollback'
  if (ruledOut) return `Never ${edits ? 'edit' : 'read'} ${path}.`
  if (edits) return kind === 'refusal' || kind === 'rollback' ? `Ask before editing ${path}.` : undefined
  if (kind === 'missing-path' && part.type === 'path') return `Avoid reading ${path}: it is missing.`
  if (kind === 'too-large') return `Read ${path} in parts: it is too large for one read.`
  if (kind === 'ignored-path') return `Leave ${path} out of \`git add\`: git ignores it.`
  return undefined
}

/** The rule that a lesson calls for, if it can be said safely. What may change, such as a missing file, only asks. */
export function wordingOf(lesson: Lesson, ruledOut: boolean): Wording | undefined {
  const { type, owner, value } = lesson.part
  if (value === ANY_STRAY_GLOB) {
    return {
      order: 'Quote globs that are meant for a program: this shell fails on one that matches nothing.',
      travels: true,
    }
  }
  // A program that fails whatever it is asked needs a login or a service, and no rule against it.
  if (isProgramWide(lesson) && lesson.kind !== 'blocked' && !ruledOut) return undefined
  // A rule against the bare command would stop it everywhere else too.
  if (lesson.environment && (ruledOut || lesson.kind === 'refusal')) return undefined
  if (/^(?:program|command|step|option|argument)$/.test(type)) {
    const command = span(`${owner} ${value}`)
    return command ? aboutCommand(lesson, command, ruledOut) : undefined
  }
  // A bare name would match at any depth. Paths outside the repository come and go.
  const path = /^(?:path|folder|read|edit|rollback)$/.test(type) && !/^[/~$]|^\.\.?(?:\/|$)/.test(value)
  const named = path && !value.includes(' ') && span(value.includes('/') ? value : `./${value}`)
  const order = named && aboutPath(lesson, named, ruledOut)
  return order ? { order, travels: false } : undefined
}
