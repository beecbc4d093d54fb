// Reads a check from a rule's words. It is all or nothing: a sentence with a part that it does not understand gives none.

import { readCall } from '../../commands/call.js'
import { serviceIn, serviceNamed } from '../../commands/ports.js'
import { operandsOf, rivalsOf } from '../../commands/programs.js'
import type { ShellCommand } from '../../commands/shell/command.js'
import { cached, cachedPerObject } from '../../toolcall/cache.js'
import type { Instruction } from '../../toolcall/instruction.js'
import type { Check } from '../checks/check.js'
import { givenChecks } from '../checks/given.js'
import { breaksBan } from '../checks/named-commands.js'
import { CONDITION, clausesOf, itemsOf, NEGATION, sentencesIn } from './clauses.js'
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

/** The checks for a list, or none if one of its items gives none. */
const forAll = (items: string[], read: (item: string) => Check[]): Check[] =>
  items.every((item) => read(item).length) ? items.flatMap(read) : []

/** What is off limits may be git, a branch, a program or a path. Secrets are not to be read either. */
function offLimits(item: string): Check[] {
  const name = unquoted(item.replace(/^the | branch$/gi, ''))
  if (/^git$/i.test(name)) return prohibited('touch git')
  if (/^(main|master)$/.test(name) || / branch$/i.test(item)) return prohibited(`commit or push to ${name}`)
  const paths = prohibited(`${/\.env|secret|credential|\.ssh|\.pem/i.test(name) ? 'read' : 'edit'} ${item}`)
  return paths.length ? paths : prohibited(item.replace(/^the /i, ''))
}

const proseOf = (text: string) => text.replace(/`[^`]*`/g, '')
/** "Use pnpm for the frontend" and "use the cache when offline" hold only sometimes. */
const isLimited = (clause: string) => CONDITION.test(proseOf(clause)) || / (for|in|on|at) /i.test(proseOf(clause))

function clauseChecks(clause: string, text: string): Check[] {
  const whole = [...portChecks(clause, text), ...stepChecks(clause)]
  if (whole.length) return whole
  const [, fenced] =
    /^(.+?) (?:is|are) (?:all |both )?off[- ]limits(?: (?:to|for) (?:you|agents?|claude))?$/i.exec(clause) ??
    /^(?:(?:stay|keep) (?:out of|away from|off)|hands off) (.+)/i.exec(clause) ??
    /^leave (.+) (?:alone|untouched|to me)$/i.exec(clause) ??
    []
  if (fenced) return forAll(itemsOf(fenced), offLimits)
  const [, kept] =
    /^(.+) (?:is|are) (?:read-only|frozen|(?:not|never) to be \w+)$/i.exec(clause) ??
    /^(.+) (?:must|should) (?:not|never) be (?:edit|modifi|chang|touch)ed$/i.exec(clause) ??
    []
  if (kept) return prohibited(`edit ${kept}`)
  const [, banned] =
    /^(?:using |running )?(.+) (?:is|are) (?:banned|forbidden|prohibited|not allowed)$/i.exec(clause) ?? []
  const [, replaced] =
    /^(?:(?:we|always|only|just|you must) )*(?:use|run|prefer)\s.+?\s(?:instead of|rather than|over|not)\s(.+)/i.exec(
      clause,
    ) ?? []
  if (banned) return [prohibited(banned), prohibited(`use ${banned}`)].find(({ length }) => length) ?? []
  if (replaced && !PROHIBITION.test(clause)) return isLimited(clause) ? [] : prohibited(`use ${replaced}`)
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
  return commandIn(name ?? '').flatMap(({ program, words }) => (program ? [[path ?? program, ...words].join(' ')] : []))
}

/** "Important:" and "no," add nothing. */
const INTERJECTION =
  /^(?:(?:no|nope|ok|okay|yes|hey|wait|ugh|also|and|so|note|important|critical|warning|rule|remember|I told you|I said)\b,? ?)+$/i
/** "…, it is generated" gives a reason. */
const REASON = /^(it|it's|they|they're|I'll|I|we|that \w+ is) /i
const ALTERNATIVE = /^(?:(?:we|always|only|just) )*(?:(?:use|prefer) |run `)| instead$/i
const ORDER = new RegExp(`\\b(${NEGATION}|always|must|should|applies)\\b`, 'i')
const EXCEPTION =
  /\b(except\w*|unless|however|but|only (if|when|for|in|on|applies)|(is|are|'s|'re) (fine|ok|okay|allowed|acceptable|permitted)|you (may|can)(?!'t| not)|feel free)\b/i

/** The checks for a sentence of which every clause is understood. Nothing for any other. */
function sentenceChecks(sentence: string, text: string): Check[] | undefined {
  const clauses = clausesOf(sentence)
  const [first = '', second] = clauses
  const steps = /^before /i.test(first) && clauses.length === 2 ? stepChecks(`${first} ${second}`) : []
  if (steps.length) return steps
  const checks = clauses.map((clause) => clauseChecks(clause, text))
  const isAboutPorts = checks.flat().some((check) => 'port' in check)
  const addsNothing = (clause: string) =>
    INTERJECTION.test(clause) ||
    ((REASON.test(clause) || ALTERNATIVE.test(clause)) && !isLimited(clause) && !EXCEPTION.test(clause)) ||
    // "For MongoDB, use port 27027, not 27017"
    (isAboutPorts && (/^not (on )?(port )?\d+$/i.test(clause) || serviceNamed(clause.replace(/^for /i, ''))))
  return clauses.every((clause, at) => checks[at]?.length || addsNothing(clause)) ? checks.flat() : undefined
}

/** "Never run `mill test`, use `mill dev test`" must not stop what it asks for. */
function stopsAdvice(check: Check, clauses: string[], text: string): boolean {
  const advice = clauses.filter((clause) => !clauseChecks(clause, text).length)
  const named = advice.flatMap((clause) => clause.match(/`[^`]+`/g) ?? []).map(unquoted)
  if (check.kind === 'path')
    return named.some((name) => name.startsWith(check.pattern.replace(/\/?$/, '/')) && !name.endsWith('/'))
  if (check.kind !== 'command') return false
  const commands = named
    .filter((name) => name.includes(' '))
    .flatMap((command) => readCall({ tool: 'Bash', parameters: { command } }).commands)
  // In "Never run `pytest`. Run `pytest tests/a`", the operand is only an example.
  const isNarrower = (command: ShellCommand) =>
    !command.launcher &&
    operandsOf(command).filter((word) => word !== 'run').length > check.words.length &&
    breaksBan(command, { ...check, instead: undefined })
  // "Never run pytest directly" asks for some launcher that it does not name.
  const isVague = !check.instead && !named.length && /\bdirectly\b/i.test(text) && check.program !== 'git'
  return isVague || commands.some((command) => breaksBan(command, check) || isNarrower(command))
}

interface Reading {
  checks: Check[]
  /** No other sentence gives an order that was not understood. */
  isWhole: boolean
  /** The sentences that were not understood. */
  skipped?: string[]
}

function read(text: string): Reading {
  const sentences = sentencesIn(text).map((sentence) => ({ sentence, checks: sentenceChecks(sentence, text) }))
  const unread = sentences.flatMap(({ sentence, checks }) => (checks ? [] : proseOf(sentence)))
  // "Never push. Tags are fine."
  if (unread.some((sentence) => EXCEPTION.test(sentence))) return { checks: [], isWhole: false }

  const understood = sentences.flatMap(({ sentence, checks }) => (checks ? clausesOf(sentence) : []))
  const stated = sentences.flatMap(({ checks = [] }) => checks)
  const [instead] = understood.flatMap(wanted)
  const isNamed =
    stated.some(({ kind }) => kind === 'command') || !understood.some((clause) => /\b(uses?|prefer) /i.test(clause))
  const rivals = instead && !isNamed ? rivalsOf(instead) : []
  const checks = [...stated, ...rivals.map((program): Check => ({ kind: 'command', program, words: [] }))].map(
    (check) => (check.kind === 'command' && instead ? { ...check, instead } : check),
  )
  const all = sentences.flatMap(({ sentence }) => clausesOf(sentence))
  return {
    checks: checks.some((check) => stopsAdvice(check, all, text)) ? [] : distinct(checks),
    skipped: sentences.flatMap(({ sentence, checks }) => (checks ? [] : sentence)),
    isWhole: !unread.some((sentence) => ORDER.test(sentence) || CONDITION.test(sentence)),
  }
}

const distinct = (checks: Check[]) => [...new Map(checks.map((check) => [JSON.stringify(check), check])).values()]

const readingOf = cached(5000, read)

/** Whether the checks that are read from a text stand for all of it. */
export const isWhollyChecked = (text: string): boolean => readingOf(text).isWhole && readingOf(text).checks.length > 0

function checksIn({ text, parameters = {}, check }: Checked): Check[] {
  if (check) return givenChecks(check)
  const worded = readingOf(text).checks
  const stated = Object.entries(parameters).flatMap(([name, value]): Check[] => {
    if (typeof value !== 'string' && typeof value !== 'number') return []
    if (name !== 'port') return [{ kind: 'option', name, value: String(value) }]
    const service = serviceIn(`${text} ${Object.values(parameters).join(' ')}`) ?? 'a service'
    const isNew = !worded.some((check) => 'port' in check && check.port === Number(value))
    return Number(value) && isNew ? [{ kind: 'port', service, port: Number(value) }] : []
  })
  return [...worded, ...stated]
}

/** What the gate holds a call against. With none, the rule is a reminder. */
export const checksOf = cachedPerObject(checksIn)

/** Version 0.1.0 made a check of any part that it understood, and of code or a path near a "never". */
const looksCheckable = cached(5000, (text) =>
  clausesOf(text).some(
    (clause) =>
      (PROHIBITION.test(clause) && /`|\w\/|\w\.\w\w/.test(text)) ||
      [clause, ...itemsOf(clause)].some((part) => read(part).checks.length),
  ),
)

/** Whether a rule may have had a check when it was stored that it lacks now. */
export const mayHaveLostCheck = (rule: Checked & Pick<Instruction, 'unchecked'>): boolean =>
  !rule.check &&
  !rule.unchecked &&
  (checksOf(rule).length ? (readingOf(rule.text).skipped ?? []) : [rule.text]).some((text) => looksCheckable(text))

const declared = cached(5000, (text) => clausesOf(text).flatMap(portsStatedIn))

/** The ports on which an instruction says that something is. */
export const declaredPorts = ({ text, parameters }: Pick<Instruction, 'text' | 'parameters'>): number[] => [
  ...declared(text),
  ...(parameters?.port ? [Number(parameters.port)] : []),
]
