import { LRUCache } from 'lru-cache'
import { rivalsOf } from '../../commands/programs.js'
import type { Instruction } from '../../toolcall/instruction.js'
import type { Check } from '../checks/check.js'
import { serviceIn } from '../checks/ports.js'
import { bannedPorts, portChecks, portsStatedIn } from './ports.js'
import { CONDITION, commandIn, prohibited } from './prohibitions.js'

export const MAX_INSTRUCTION_LENGTH = 2000

/** Words that say how firmly or how long a rule holds, and not what it is about. */
const FILLER =
  /\b(please|ever|directly|manually|by hand|again|at all|anymore|here|yourself|(in|for|on) (this|the|our) (project|repo|repository|codebase)|for (now|the moment|a while|today|this \w+)|right now|today|tonight|temporarily|this (session|time)|(if|where|when) possible|(without|unless you) (first )?(ask\w*|permission|approval|confirm\w*|checking with)( me)?( first)?|(for|to manage|to install) (package management|packages?|dependencies|installs))\b/gi
const NEGATION =
  "never|do not|don't|dont|must not|mustn't|should not|shouldn't|try not to|avoid|stop|no|not|ask(?: me)?(?: first)? before"
const PROHIBITION = new RegExp(`(?:^|\\s)(?:${NEGATION})\\s+(.+)`, 'i')
const CLAUSE_END = new RegExp(
  `(?:(?<! )\\.+|[!?;:]+)(?:\\s+|$)|\\n|\\s[-–—]+\\s|[—()]|\\s(?:because|since|so)\\s|(?:,\\s*|\\s(?:and|but)\\s+)(?:(?:and|but)\\s+)?(?=(?:${NEGATION}|always|only|use|run|prefer|it|it's|they|we)\\s)`,
  'i',
)

function clausesOf(text: string): string[] {
  const spans: string[] = []
  // What stands in backticks is kept whole.
  const masked = text
    .slice(0, MAX_INSTRUCTION_LENGTH)
    .replace(/[’]/g, "'")
    .replace(/`[^`]*`/g, (span) => `\`${spans.push(span) - 1}\``)
  return masked
    .split(CLAUSE_END)
    .map((clause) =>
      clause
        .replace(FILLER, ' ')
        .replace(/\s+/g, ' ')
        .replace(/^[\s,]+|[\s,]+$/g, ''),
    )
    .map((clause) => clause.replace(/`(\d+)`/g, (_, index) => spans[Number(index)] ?? ''))
}

function clauseChecks(clause: string, text: string): Check[] {
  const ports = portChecks(clause, text)
  if (ports.length) return ports
  const [, kept] =
    /^(?:leave (.+) (?:alone|untouched)$)/i.exec(clause) ??
    /^(.+) (?:is|are) (?:read-only|off[- ]limits|frozen|(?:not|never) to be \w+)$/i.exec(clause) ??
    /^(.+) (?:must|should) (?:not|never) be (?:edit|modifi|chang|touch)ed$/i.exec(clause) ??
    []
  if (kept) return prohibited(`edit ${kept}`)
  const [, avoided] = /^(?:stay|keep) out of (.+)/i.exec(clause) ?? []
  if (avoided) return prohibited(`edit ${avoided}`)
  const [, banned] = /^(.+) (?:is|are) (?:banned|forbidden|prohibited|not allowed)$/i.exec(clause) ?? []
  const [, replaced] = /\b(?:use|run|prefer)\s.+?\s(?:instead of|rather than|over)\s(.+)/i.exec(clause) ?? []
  if (banned ?? replaced) return prohibited(`use ${banned ?? replaced}`)
  const negated = PROHIBITION.exec(clause)
  if (!negated?.[1] || CONDITION.test(clause.slice(0, negated.index))) return []
  const bans = bannedPorts(negated[1])
  return bans.length ? bans : prohibited(negated[1])
}

/** The program that a clause such as "use pnpm" asks for. */
function wanted(clause: string): string[] {
  const [, name] =
    /^(?:(?:we|always|only|just|you must|this project) )*(?:uses?|run|prefer) (?:only )?(.+?)(?: only| instead(?: of .+)?| (?:rather than|over|not) .+)?$/i.exec(
      clause,
    ) ?? []
  return commandIn(name ?? '').flatMap((check) =>
    check.kind === 'command' && check.program ? [[check.program, ...check.words].join(' ')] : [],
  )
}

function read(text: string): Check[] {
  const isConditional = (clause = '') => clause.search(CONDITION) === 0
  const clauses = clausesOf(text).filter((_, index, all) => !isConditional(all[index - 1]))
  const checks = clauses.flatMap((clause) => clauseChecks(clause, text))
  const [instead] = clauses.flatMap(wanted)
  if (!instead) return checks
  const named = checks.some(({ kind }) => kind === 'command')
  const rivals = named ? [] : rivalsOf(instead).map((program): Check => ({ kind: 'command', program, words: [] }))
  return [...checks, ...rivals].map((check) => (check.kind === 'command' ? { ...check, instead } : check))
}

const known = new LRUCache<string, Check[]>({ max: 5000, memoMethod: (text) => read(text) })

/** What can be checked of an instruction. None means that it can only serve as a reminder. */
export function checksOf({ text, parameters = {} }: Pick<Instruction, 'text' | 'parameters'>): Check[] {
  const worded = known.memo(text)
  const stated = Object.entries(parameters).flatMap(([name, value]): Check[] => {
    if (typeof value !== 'string' && typeof value !== 'number') return []
    if (name !== 'port') return [{ kind: 'option', name, value: String(value) }]
    const service = serviceIn(`${text} ${Object.values(parameters).join(' ')}`) ?? 'a service'
    const isNew = !worded.some((check) => 'port' in check && check.port === Number(value))
    return Number(value) && isNew ? [{ kind: 'port', service, port: Number(value) }] : []
  })
  return [...worded, ...stated]
}

const declared = new LRUCache<string, number[]>({
  max: 5000,
  memoMethod: (text) => clausesOf(text).flatMap(portsStatedIn),
})

/** The ports on which an instruction says that something is. */
export const declaredPorts = ({ text, parameters }: Pick<Instruction, 'text' | 'parameters'>): number[] => [
  ...declared.memo(text),
  ...(parameters?.port ? [Number(parameters.port)] : []),
]
