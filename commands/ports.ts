import { asAssignments, hasTrait, spelled } from './programs.js'
import type { ShellCommand } from './shell/command.js'

/** A port, and the service that it is used for where that shows. */
export interface PortUse {
  port: number
  service?: string
  /** The part of a web application that it is used for, where that shows. */
  part?: string
  /** Set by `--port` or `PORT=`, rather than named in an address. */
  chosen: boolean
}

const SERVICES = [
  { name: 'MongoDB', word: /mongo/i, usual: 27017, database: true },
  { name: 'PostgreSQL', word: /postgres|psql|\bpg(_|port|cli|\b)/i, usual: 5432, database: true },
  { name: 'MySQL', word: /mysql|mariadb/i, usual: 3306, database: true },
  { name: 'SQL Server', word: /mssql|sqlcmd|sql ?server/i, usual: 1433, database: true },
  { name: 'Redis', word: /redis|valkey/i, usual: 6379 },
  { name: 'Elasticsearch', word: /elastic|opensearch/i, usual: 9200 },
  { name: 'RabbitMQ', word: /rabbit|amqp/i, usual: 5672 },
  { name: 'SSH', word: /\b(ssh|scp|sftp)\b/i, usual: 22 },
  { name: 'the database', word: /database|(\b|_)db(\b|_)/i, database: true },
]
const SERVER = 'the server'
/** "The API is on 8080" implies a frontend on another port, so a call has to show that it means the API. */
const PARTS = [
  { name: 'the API', word: /(\b|_)(api|back-?end)(\b|_)/i },
  { name: 'the frontend', word: /(\b|_)front-?end(\b|_)|^(vite|next|nuxt|astro|ng)$/i },
]
const USUAL_SERVER_PORTS = [3000, 4000, 4200, 5000, 5173, 8000, 8080]

const namedService = (text: string) => SERVICES.find(({ word }) => word.test(text))?.name
const isDatabase = (name?: string) => SERVICES.some((service) => service.name === name && service.database)

const namedPart = (text: string) => PARTS.find(({ word }) => word.test(text))?.name

export const serviceIn = (text: string): string | undefined =>
  namedService(text) ?? namedPart(text) ?? (/\b(server|app|site)\b/i.test(text) ? SERVER : undefined)

const PLAIN_NAME =
  /^((the|our|my) )?((local|dev|development|web) )*(sql server|[\w-]+)( (dev )?(server|service|database|db|instance|app|api))?$/i

/** The service that a phrase is the name of. "The test database" and "the mail server" are one among several. */
export function serviceNamed(phrase: string): string | undefined {
  const name = PLAIN_NAME.exec(phrase)?.[5]
  return name && serviceIn(name)
}

const ADDRESS = /(?:\b([a-z+]{2,20}):\/\/(?:[^\s/@]{1,200}@)?[\w.-]{1,200}|\blocalhost|\b127\.0\.0\.1):(\d{2,5})\b/gi
const SETTING = /(?:--port[= ]|\b(\w{0,30}_|PG|db|)port["']?\s{0,3}[=:]\s{0,3}["']?)(\d{2,5})\b/gi
const SHORT_FLAG = / -[pP] ?(?:[\d.]+:(?=\d+:))?(\d{2,5})\b/g
const ASSIGNED_NAME = /\w+["']? ?[=:] ?["']?$/
const LOOK_BACK = 40

/** `owner` is the service that the surroundings of the text speak of. */
export function portsIn(text: string, owner?: string): PortUse[] {
  const use = (port: number, hint: string, chosen: boolean, label = hint): PortUse => ({
    port,
    chosen,
    part: namedPart(label),
    service:
      namedService(hint) ??
      (/^(http|ws)/i.test(hint) ? undefined : owner) ??
      SERVICES.find(({ usual }) => usual === port)?.name,
  })
  return [
    ...[...text.matchAll(ADDRESS)].flatMap(({ 0: address, 1: scheme = '', 2: port, index }) => {
      if (/^http/i.test(scheme) && !/localhost|127\.0\.0\.1/.test(address)) return []
      const name = ASSIGNED_NAME.exec(text.slice(Math.max(0, index - LOOK_BACK), index))?.[0] ?? ''
      return use(Number(port), scheme, false, text.startsWith('/api', index + address.length) ? 'api' : name)
    }),
    ...[...text.matchAll(SETTING)].map(([, prefix = '', port]) => use(Number(port), prefix, true)),
  ]
}

export function portsOf(command: ShellCommand): PortUse[] {
  const line = [...asAssignments(command.env), spelled(command)].join(' ')
  const owner =
    namedService(command.program) ?? (hasTrait(command.program, 'containers') ? namedService(line) : undefined)
  const flags =
    owner || /^(docker|next|http-server|serve|rails)$/.test(command.program) ? [...line.matchAll(SHORT_FLAG)] : []
  // The lower-case flag of the MySQL clients gives a password.
  const short = flags.filter(([flag]) => owner !== 'MySQL' || command.program === 'docker' || flag.includes('P'))
  const uses = portsIn([line, ...short.map(([, port]) => `--port ${port}`)].join(' '), owner)
  return uses.map((use) => (use.chosen ? { ...use, part: use.part ?? namedPart(command.program) } : use))
}

/** Whether this use of a port means the service. */
export function isFor(use: PortUse, service: string): boolean {
  if (namedPart(service)) return !use.service && use.part === service
  if (service === SERVER) return !use.service && (use.chosen || USUAL_SERVER_PORTS.includes(use.port))
  if (service === 'the database' || use.service === 'the database')
    return isDatabase(service) && isDatabase(use.service)
  return namedService(service) ? use.service === service : use.chosen || isDatabase(use.service)
}
