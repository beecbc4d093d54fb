import { LRUCache } from 'lru-cache'
import { rivalsOf } from '../../commands/programs.js'
import type { Instruction } from '../../toolcall/instruction.js'
import type { Check } from '../checks/check.js'
import { givenChecks } from '../checks/given.js'
import { serviceIn } from '../checks/ports.js'
import { CONDITION, clausesOf, itemsOf, NEGATION, PLACE, sentencesIn } from './clauses.js'
import { commandIn, unquoted } from './names.js'
import { bannedPorts, portChecks, portsStatedIn } from './ports.js'
import { prohibited } from './prohibitions.js'
import { stepChecks } from './steps.js'

export type Checked = Pick<Instruction, 'text' | 'parameters' | 'check' | 'folder'>

/** An order. "CI does not run `npm test`" and "there is no `make`" only describe. */
const PROHIBITION = new RegExp(
  `^(?:(?:you|you're|we|claude|agents?|the|an?|ai|assistant|are|will|and|but|also|so|just|now|ok|okay|no|hey|wait|again|remember|note|important|that|to|i|said|told|want),? )*?(?:${NEGATION})\\s+(.+)`,
  'i',
)

/** What is off limits may be git, a branch, a program or a path. Secrets are not to be read either. */
function offLimits(item: string): Check[] {
  const name = unquoted(item.replace(/^the | branch$/gi, ''))
  if (/^git$/i.test(name)) return prohibited('touch git')
  if (/^(main|master)$/.test(name) || / branch$/i.test(item)) return prohibited(`commit or push to ${name}`)
  const paths = prohibited(`${/\.env|secret|credential|\.ssh|\.pem/i.test(name) ? 'read' : 'edit'} ${item}`)
  return paths.some(isCertain) ? paths : [...paths, ...prohibited(item.replace(/^the /i, ''))]
}

function clauseChecks(clause: string, text: string): Check[] {
  const whole = [...portChecks(clause, text), ...stepChecks(clause)]
  if (whole.length) return whole
  const [, fenced] =
    /^(.+?) (?:is|are) (?:all |both )?off[- ]limits(?: (?:to|for) (?:you|agents?|claude))?$/i.exec(clause) ??
    /^(?:(?:stay|keep) (?:out of|away from|off)|hands off) (.+)/i.exec(clause) ??
    /^leave (.+) (?:alone|untouched|to me)$/i.exec(clause) ??
    []
  if (fenced) return itemsOf(fenced).flatMap(offLimits)
  const [, kept] =
    /^(.+) (?:is|are) (?:read-only|frozen|(?:not|never) to be \w+)$/i.exec(clause) ??
    /^(.+) (?:must|should) (?:not|never) be (?:edit|modifi|chang|touch)ed$/i.exec(clause) ??
    []
  if (kept) return prohibited(`edit ${kept}`)
  const [, banned] =
    /^(?:using |running )?(.+) (?:is|are) (?:banned|forbidden|prohibited|not allowed)$/i.exec(clause) ?? []
  const [, replaced] = /\b(?:use|run|prefer)\s.+?\s(?:instead of|rather than|over|not)\s(.+)/i.exec(clause) ?? []
  if (banned) return [prohibited(banned), prohibited(`use ${banned}`)].find(({ length }) => length) ?? []
  if (replaced && !PROHIBITION.test(clause)) return CONDITION.test(clause) ? [] : prohibited(`use ${replaced}`)
  const [, negated] = PROHIBITION.exec(clause) ?? []
  // "Stop `docker`" is no prohibition, and "stop using `docker`" is.
  if (!negated || /\bstop (?!\w+ing\b)/i.test(clause)) return []
  const bans = bannedPorts(negated)
  return bans.length ? bans : prohibited(negated)
}

/** The program that a clause such as "use pnpm" asks for. */
function wanted(clause: string): string[] {
  const [, name] =
    /^(?:(?:we|always|only|just|you must|this project) )*(?:uses?|run|prefer) (?:only )?(.+?)(?: only| exclusively| instead(?: of .+)?| (?:rather than|over|not) .+)?$/i.exec(
      clause,
    ) ?? []
  // In "use `.venv/bin/python`", the folder is the point.
  const path = /^\S*\/\S+/.exec(unquoted(name ?? ''))?.[0]
  return commandIn(name ?? '').flatMap(({ program, words, guessed }) =>
    program && !guessed ? [[path ?? program, ...words].join(' ')] : [],
  )
}

function read(text: string): Check[] {
  const sentences = sentencesIn(text).map(clausesOf)
  const all = sentences.flat()
  // "When offline, use the cache, never fetch" holds only sometimes from its first clause on.
  const isLimited = sentences.flatMap((own) =>
    own.map((_, index) => own.slice(0, index).some((clause) => clause.search(CONDITION) === 0 || PLACE.test(clause))),
  )
  // "Never push (except tags)" is split in two.
  const clauses = all.filter((_, index) => !isLimited[index] && !/^(except|unless)\b/i.test(all[index + 1] ?? ''))
  const steps = all.flatMap((clause, index) =>
    /^before /i.test(clause) ? stepChecks(`${clause} ${all[index + 1]}`) : [],
  )
  const checks = [...steps, ...clauses.flatMap((clause) => clauseChecks(clause, text))]
  const [instead] = clauses.flatMap(wanted)
  if (!instead) return checks
  const named = checks.some(({ kind }) => kind === 'command')
  const rivals = named ? [] : rivalsOf(instead).map((program): Check => ({ kind: 'command', program, words: [] }))
  return [...checks, ...rivals].map((check) => (check.kind === 'command' ? { ...check, instead } : check))
}

const distinct = (checks: Check[]) => [...new Map(checks.map((check) => [JSON.stringify(check), check])).values()]

const known = new LRUCache<string, Check[]>({ max: 5000, memoMethod: (text) => distinct(read(text)) })

function checksIn({ text, parameters = {}, check }: Checked): Check[] {
  if (check) return givenChecks(check)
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

const byRule = new WeakMap<Checked, Check[]>()

/** All that the gate holds a call against. After "never use lodash", that includes running a program of that name. */
export function enforcedChecks(rule: Checked): Check[] {
  const checks = byRule.get(rule) ?? checksIn(rule)
  byRule.set(rule, checks)
  return checks
}

const isCertain = (check: Check): boolean => !('guessed' in check)

/** The checks that mean the rule, which are those that a person is shown. With none, it is a reminder. */
export const checksOf = (rule: Checked): Check[] => enforcedChecks(rule).filter(isCertain)

const declared = new LRUCache<string, number[]>({
  max: 5000,
  memoMethod: (text) => clausesOf(text).flatMap(portsStatedIn),
})

/** The ports on which an instruction says that something is. */
export const declaredPorts = ({ text, parameters }: Pick<Instruction, 'text' | 'parameters'>): number[] => [
  ...declared.memo(text),
  ...(parameters?.port ? [Number(parameters.port)] : []),
]
