import { serviceIn, serviceNamed } from '../../commands/ports.js'
import type { Check } from '../checks/check.js'
import { CONDITION } from './clauses.js'

/** A number that a noun follows, as in "at 1000 requests", is an amount. */
const BARE_PORT = String.raw`(?=\d{4,5}(?:$|,| (?:for|or|and|is) ))`
const PORT = String.raw`(?:ports? |(?:\w+://)?(?:localhost|127\.0\.0\.1)?:|${BARE_PORT})(?<port>\d{2,5})\b`
const IS = '(?:is|are|(?:should|must) be)'
const RUNS = `(?:always )?(?:${IS}(?: running| listening| served)?|(?:should |must )?(?:run|listen|live)s?)`
const form = (source: string) => new RegExp(source, 'i')

/** The ways to say where something is. */
const STATEMENTS = [
  `^(?:always |only )?(?:use|prefer) ${PORT}(?: for (?<subject>.+))?`,
  `^(?:always |only )?(?:use|run|start|serve|connect to) (?<subject>.+) (?:on|at) ${PORT}`,
  `^(?<subject>.+?)(?: ${RUNS})? (?:on|at|(?:(?:must|should) )?uses?(?! \\d)) ${PORT}`,
  String.raw`^(?<subject>.+?)(?:'s)? port(?: number)?(?: ${IS} | ?= ?| )(?<port>\d{2,5})$`,
  `^${PORT} is (?:reserved )?for (?<subject>.+)`,
].map(form)
const BAN = form(
  `^(?:(?:use|using|bind(?: to)?|listen on|connect to|(?:run|start|serve)(?: anything| (?:the|a) (?:dev )?(?:server|app)| (?<started>.+))? on) )?${PORT}(?:(?:,|,? or|,? and) (?:port )?\\d{2,5})*(?: for anything| (?:for|with) (?<user>.+))?$`,
)
const TAKEN = form(`^${PORT} is (?:already )?(?:taken|reserved|busy|occupied|in use)(?: by (?<owner>.+))?$`)

/** "On port 6380 in staging" does not hold everywhere. */
const QUALIFIED = /\d\/? (in|on) |(on|at) \S* ?\S*\d\/? for /i

const partsOf = (clause: string): string[] =>
  clause.replaceAll('`', '').split(/,? (?:and|but) |, | (?=(?:instead of|rather than) )/i)

const statementIn = (part: string) => STATEMENTS.map((statement) => statement.exec(part)?.groups).find(Boolean)

/** The ports that a clause gives to something, whether or not that thing is known. */
export const portsStatedIn = (clause: string): number[] =>
  partsOf(clause)
    .filter((part) => !/\b(not|never|instead of|rather than)\b|n't (use|run|be)\b/i.test(part))
    .flatMap((part) => {
      const [, further = ''] = /\bports? \d+((?:(?:,|,? or|,? and) \d+)+)/.exec(clause) ?? []
      const port = statementIn(part)?.port ?? /^port (\d+)$/i.exec(part)?.[1]
      return port ? [port, ...(further.match(/\d+/g) ?? [])].map(Number) : []
    })

/** The checks for what follows "never", if that is the use of a port. */
export function bannedPorts(phrase: string): Check[] {
  const ban = BAN.exec(phrase.replaceAll('`', ''))?.groups
  const subject = ban?.started ?? ban?.user
  const service = subject && serviceNamed(subject)
  if (!ban || (subject && !service)) return []
  const ports = [...phrase.matchAll(/(?<![\d.])\d{2,5}(?![\d.])/g)]
  return ports.map(([port]) => ({ kind: 'banned-port', port: Number(port), service }))
}

/** The checks for a clause that says where a known service is, or that a port is taken. */
export function portChecks(clause: string, text: string): Check[] {
  if (CONDITION.test(clause)) return []
  // "For MongoDB, use port 27027" names its service elsewhere. With a second port, it may be that one's.
  const implied = text.match(/\d{2,}/g)?.length === 1 ? serviceIn(text) : undefined
  return partsOf(clause).flatMap((part): Check[] => {
    const taken = TAKEN.exec(part)?.groups
    if (taken)
      return serviceIn(taken.owner ?? '') ? [] : [{ kind: 'banned-port', port: Number(taken.port), taken: true }]
    const stated = QUALIFIED.test(part) ? undefined : statementIn(part)
    const service = stated && (stated.subject ? serviceNamed(stated.subject) : implied)
    return service ? [{ kind: 'port', service, port: Number(stated.port) }] : []
  })
}
