import { namesSecret, secrecyOf } from '../toolcall/secret-names.js'
import { loadsSecrets, onlyReads } from './harmless.js'
import { unlaunched, withLaunched } from './launchers.js'
import { asAssignments, hasTrait } from './programs.js'
import type { ShellCommand } from './shell/command.js'
import { hasStepTrait } from './step-traits.js'
import { addressOf, environmentIn, hostsOf, namesProduction } from './targets.js'

const THIS_MACHINE = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[?::1\]?|[\w.-]+\.localhost)?(?::\d+)?$/
const NAMES_A_SERVER = /(?:HOST(?:NAME)?|SERVER|ADDR(?:ESS)?|ENDPOINT|URL|URI|DSN|BROKER)S?$/i
/** An address under any name: `10.0.0.4`, `db.internal`, `cache.eu:6379`. `cart.rb:12` and `settings.dev` are none. */
const ADDRESS =
  /^(?:\d+(?:\.\d+){3}|[a-z\d.-]+\.(?:internal|corp|lan|cloud|com|net|org|io)|[a-z\d.-]+\.[a-z]+(?=:\d{4}))(?::\d+)?$/
const SECRETS_SCRIPT = /secret|cred|token|passw|(?:^|\/)\.(?:aws|kube|ssh)\//i
const PICKS_AN_ACCOUNT = /^(?:AWS_\w*PROFILE|KUBE\w*|DOCKER_CONTEXT|TF_WORKSPACE|CLOUDSDK_\w+|PGSERVICE)$/
/** Nobody can see from the call where such a file points, unless it is named for tests. */
const ENV_FILE = /(?:^|[/=])[\w.-]*\.env(?:rc|[.-](?!test|ci\b|example)[\w.-]+)?$/

/** `A=1 make`, `env A=1 make`, `export A=1` and `make A=1`. */
export const assignmentsOf = (command: ShellCommand): string[] => [
  ...asAssignments(unlaunched(command).env),
  ...command.args.flatMap(({ value }) => (/^(?:-D|--)?[\w.-]+=/.test(value) ? value.replace(/^-D|^--/, '') : [])),
]

function pointsAway(assignment: string): boolean {
  const [name = '', value = ''] = assignment.split(/=(.*)/s)
  const host = addressOf(value) ?? /:\/\/([\w.-]+)/.exec(value)?.[1] ?? (/^[./:]|^\w+:/.test(value) ? '' : value)
  const isServer = NAMES_A_SERVER.test(name) || value.includes('://')
  const isSecret = !NAMES_A_SERVER.test(name) && /^(?:password|token|likely)$/.test(secrecyOf(name) ?? '')
  // `user:secret@tcp(db)/shop` and `host=db password=x` are addresses too.
  const signsIn =
    isServer && /@|password=|\b(?:host|server)=(?!localhost|127\.)/i.test(value.replace(/^\w[\w+]*:\/\/\w+@/, ''))
  return isSecret || signsIn || PICKS_AN_ACCOUNT.test(name) || (isServer && !THIS_MACHINE.test(host))
}

/** `--db-host db`, `--token abc` and `aws --profile admin`. */
function optionsAway(command: ShellCommand): string[] {
  const { program, args } = unlaunched(command)
  const hasAccounts = hasTrait(program, 'kubernetes') || /^(?:aws|az|gcloud)$/.test(program)
  const words = args.flatMap(({ value }) => (value.startsWith('--') ? value.split(/=(.*)/s, 2) : value))
  return words.flatMap((option, at) => {
    const value = words[at + 1] ?? '-'
    if (!option.startsWith('--') || value.startsWith('-')) return []
    const isAccount = hasAccounts && /^--(?:profile|(?:kube-)?context|kubeconfig|account|subscription)$/.test(option)
    const isHost = /-host(?:name)?$/.test(option) && !THIS_MACHINE.test(value)
    return isAccount || isHost || namesSecret(option) ? `${option}=${value}` : []
  })
}

function machinesOf(command: ShellCommand, words: string[]): string[] {
  if (hasTrait(command.program, 'handlesText')) return []
  const addresses = words.flatMap((word) => word.split(/[=,]/)).filter((word) => ADDRESS.test(word))
  return [...hostsOf(command), ...addresses, ...optionsAway(command)].filter((host) => !THIS_MACHINE.test(host))
}

const guardedIn = (word: string): string | undefined =>
  environmentIn(word.replaceAll('_', ' ')) ?? (namesProduction(word.replace(/^-P/, '')) ? 'prod' : undefined)

/** The credentials, other machines and guarded environments that some commands name. */
export const outreachOf = (commands: ShellCommand[]): string[] =>
  commands.flatMap((command) => {
    const words = [...Object.values(command.env), ...command.args.map(({ value }) => value)]
    const isProse = (word: string) => /\s/.test(word)
    return [
      ...machinesOf(command, words),
      ...(/^(?:source|\.)$/.test(command.program) ? words.filter((word) => SECRETS_SCRIPT.test(word)) : []),
      ...assignmentsOf(command).filter(pointsAway),
      ...words.filter((word) => ENV_FILE.test(word) || /:\/\/[^/@\s]*:[^/@\s]+@/.test(word)),
      ...(onlyReads(command) && !hasStepTrait([command.program], 'exports')
        ? []
        : words.flatMap((word) => (isProse(word) ? [] : (guardedIn(word) ?? [])))),
      ...withLaunched(command).flatMap(({ program }) => (loadsSecrets(program) ? program : [])),
    ]
  })
