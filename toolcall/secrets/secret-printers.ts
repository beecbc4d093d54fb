import type { ShellCommand } from '../shell/command.js'
import { valuesOf } from '../shell/options.js'
import { operandsOf } from '../shell/roles.js'
import { namesSecret } from './names.js'

/** No command below is written without one of these. */
export const MAY_PRINT_SECRET =
  /printenv|token|secret|pass|pwd|[_.:-]key|(?:api|access|private|gen)key|keyring|keys list|cred|decrypt|vault|op read|openssl|--reveal|--raw|whoami -|\b(?:sops|gpg2?|age|terraform|tofu|terragrunt|bw) /i

/** Their output is secret, although no word of theirs names one secret. */
const PRINTERS = [
  /gcloud .*print-\w+-token|gcloud secrets versions access/,
  /aws .*(?:get-secret-value|get-login-password|--with-decryption|export-credentials)/,
  /az .*(?:get-access-token|keys list)/,
  /(?:kubectl|oc) .*(?:get secrets?[ /].*(?:-o|--output|--template)|config view .*--raw|whoami (?:-t|--show-token))/,
  /(?:terraform|tofu|terragrunt) .*(?:(?:output|show) .*-json|state pull)/,
  /security find-\w+-password|secret-tool (?:lookup|search)|keyring get|git credential fill/,
  /op read|(?:go)?pass show|bw get|(?:vault|bao) (?:kv get|read)|ansible-vault view|dotnet user-secrets list/,
  /(?:sops|gpg2?|age) (?:.* )?(?:-d|--decrypt|decrypt)(?: |$)/,
  /openssl rand|wg genkey|(?:bundle exec )?(?:rails|rake) secret$/,
  /\S+ (?:.* )?--(?:reveal|show-secrets)(?: |$)/,
]
const PRINTER = new RegExp(`^(?:${PRINTERS.map(({ source }) => source).join('|')})`)
const MAX_LENGTH = 400

const READING_VERB = /^(?:get|getenv|show|output|print|read|reveal|view|access|config|auth|download)$/
/** These print a token that they are asked to make, but not a secret that they are given. */
const ISSUING_VERB = /^(?:create|generate|issue)$/
const SUBCOMMAND = /^[a-z][a-z-]*(?::[a-z-]+)*$/
const MAX_SUBCOMMANDS = 5
/** Their operands are patterns, files, packages or branches, which may well be called `token`. */
const NAMES_OTHER_THINGS =
  /^(?:[ef]?grep|rg|ag|ls|tree|du|wc|cat|find|fd|mkdir|touch|cp|mv|rm|man|which|go|make|git(?! config)|gh(?! auth| variable)|(?:npm|pnpm|yarn|bun|pip3?|poetry|composer|bundle|apt|brew)(?! config| token)|(?:kubectl|oc) .*get secrets?)(?: |$)/
/** Test runners take filters, and scaffolders the name of what they write. */
const NAMES_CODE =
  /^(?:(?:npx|bunx|bundle exec|uv run|python[\d.]*) )?(?:pytest|eslint|vitest|jest|mocha|playwright|cypress|rspec|phpunit|nest|ng|nx|ember|rails generate|(?:cargo|dotnet|deno|mix|manage\.py) test)(?: |$)/
const FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|md|json|ya?ml|txt|sh)$/

const isSecretName = (word: string) => /^[\w@/.:-]{1,200}$/.test(word) && !FILE.test(word) && namesSecret(word)

/** `terraform output db_password`, `heroku auth:token`, `rails credentials:show`. */
function asksForSecret(operands: string[]): boolean {
  const words = operands.flatMap((word) => (SUBCOMMAND.test(word) ? word.split(':') : word))
  const verb = words.slice(0, MAX_SUBCOMMANDS).findIndex((word) => READING_VERB.test(word) || ISSUING_VERB.test(word))
  if (verb < 0) return false
  const named = (word = '') => (READING_VERB.test(words[verb] ?? '') ? isSecretName(word) : word === 'token')
  // A bare `config` reads a key that comes last, and sets one that a value follows.
  if (words[verb] === 'config' && words[verb + 1] !== 'get') return named(words.at(-1))
  if (words[verb] === 'auth') return named(words[verb + 1])
  return named(words[verb - 1]) || words.slice(verb + 1).some(named)
}

/** `jq -r .access_token`, `az … --query password`. */
function selectsSecret({ program }: ShellCommand, args: string[]): boolean {
  const paths = /^[jy]q$/.test(program)
    ? args.filter((arg) => arg.startsWith('.'))
    : args.filter((_, index) => args[index - 1] === '--query')
  return paths.some((path) => isSecretName(path.replace(/\[\d*\]/g, '')))
}

/** Whether a command's job is to print a secret, which then stands bare in its output. */
export function printsBareSecret(command: ShellCommand): boolean {
  const args = valuesOf(command.args)
  if (args.includes('--help')) return false
  const line = `${command.program} ${args.join(' ')}`.slice(0, MAX_LENGTH)
  if (PRINTER.test(line) || selectsSecret(command, args)) return true
  const operands = operandsOf(command)
  const named = `${command.program} ${operands.join(' ')}`.slice(0, MAX_LENGTH)
  return !NAMES_OTHER_THINGS.test(named) && !NAMES_CODE.test(named) && asksForSecret(operands)
}
