import { mayHoldSecrets } from '../toolcall/credential-files.js'
import { namesSecret } from '../toolcall/secret-names.js'
import { choiceOf } from '../toolcall/text.js'
import { checksRunBy } from './checks.js'
import { fileUsesOf } from './file-programs.js'
import { unlaunched } from './launchers.js'
import { valuesOf } from './options.js'
import { writerOf } from './output.js'
import { hasTrait, isInterpreter, operandsOf } from './programs.js'
import type { ShellCommand } from './shell/command.js'

/** No command below is written without one of these. */
export const MAY_PRINT_SECRET =
  /printenv|token|secret|pass|pwd|[_.:-]key|(?:api|access|private|gen)key|keyring|keys list|cred|decrypt|vault|op read|openssl|--reveal|--raw|whoami -|pwgen|urandom|config:get|heroku config|railway var|env:(?:get|list)|get-(?:value|parameter)|\b(?:sops|gpg2?|age|terraform|tofu|terragrunt|r?bw|pulumi|op|doppler|chamber|etcdctl|consul|bao) /i

/** Their output is secret, although no word of theirs names one secret. */
const PRINTERS = [
  /gcloud .*print-\w+-token|gcloud secrets versions access/,
  /aws .*(?:get-secret-value|get-login-password|--with-decryption|export-credentials)/,
  /az .*(?:get-access-token|keys list)/,
  /(?:kubectl|oc) .*(?:get secrets?[ /].*(?:-o|--output|--template)|config view .*--raw|whoami (?:-t|--show-token))/,
  /(?:terraform|tofu|terragrunt) .*(?:(?:output|show) .*-json|state pull)/,
  /security (?:find-\w+-password|dump-keychain|export)|secret-tool (?:lookup|search)|keyring get|git credential fill/,
  /op read|(?:go)?pass show|bw get|(?:vault|bao) (?:kv get|read)|ansible-vault view|dotnet user-secrets list/,
  /(?:sops|gpg2?|age) (?:.* )?(?:-d|--decrypt|decrypt)(?: |$)/,
  /op (?:item|document) get|op inject(?!.* -o)|lpass show|rbw get|keepassxc-cli show|(?:go)?pass (?:generate|otp|[\w.@-]+\/)/,
  /(?:doppler|infisical) (?:secrets(?: get| download| -|$)|export)|chamber (?:read|env|export)|systemd-creds (?:cat|decrypt)/,
  /az keyvault secret (?:show|set)|az .*(?:create-for-rbac|credential reset|show-connection-string)|openssl .*enc .*-d\b/,
  /openssl rand|wg gen(?:key|psk)|(?:rails|rake) secret$|pwgen|mkpasswd|age-keygen(?!.* -[oy])|mix phx\.gen\.secret/,
  /python[\d.]* -c .*(?:secrets\.token_|get_random_secret_key|generate_key\()|php artisan key:generate .*--show/,
  /heroku config(?: -|$)|railway variables|netlify env:list/,
  /\S+ (?:.* )?--(?:reveal|show-secrets)(?: |$)/,
]
const PRINTER = new RegExp(`^(?:${choiceOf(PRINTERS)})`)
const MAX_LENGTH = 400

/** These print one stored value, and mask none: `terraform output -raw db`. */
const GETTERS = [
  /(?:terraform|tofu|terragrunt) (?:-\S+ )*output|pulumi (?:stack output|config get)/,
  /heroku config:get|netlify env:get|azd env get-value|aws ssm get-parameter|consul kv get|etcdctl get/,
]
const GETTER = new RegExp(`^(?:${choiceOf(GETTERS)})(?= )(.*)`)
const PLAIN_VALUE =
  /(?:^|[\W_])(?:ids?|names?|arn|region|zone|host(?:name)?|ips?|address|port|version|endpoint|url|domain|bucket|count|length|size|limit|timeout|level|env)$/i

/** Whether it asks for a stored value whose name does not show it to be a plain one, as `vpc_id` does. */
function getsValue(line: string): boolean {
  const words = GETTER.exec(line)?.[1]?.trim().split(' ') ?? []
  const names = words.filter(
    (word, index) => /^[\w/]/.test(word) && !/^(?:-[as]|--(?!name|raw|show)[\w-]+)$/.test(words[index - 1] ?? ''),
  )
  return names.some((name) => !PLAIN_VALUE.test(name.replace(/([a-z])([A-Z])/g, '$1_$2')))
}

const READING_VERB = /^(?:get|getenv|show|output|print|read|reveal|view|access|config|auth|download)$/
/** These print a token that they are asked to make, but not a secret that they are given. */
const ISSUING_VERB = /^(?:create|generate|issue)$/
const SUBCOMMAND = /^[a-z][a-z-]*(?::[a-z-]+)*$/
const MAX_SUBCOMMANDS = 5
/** Their operands are patterns, files, packages or branches, which may well be called `token`. */
const NAMES_OTHER_THINGS =
  /^(?:mkdir|touch|cp|mv|rm|man|go|make|git(?! config)|gh(?! auth| variable)|(?:npm|pnpm|yarn|bun|pip3?|poetry|composer|bundle|apt|brew)(?! config| token)|(?:kubectl|oc) .*get secrets?)(?: |$)/
/** `nest generate service token` names what it writes. */
const SCAFFOLDS = /^(?:nest|ng|nx|ember|rails generate)(?: |$)/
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
function printsBareSecret(launched: ShellCommand): boolean {
  const command = unlaunched(launched)
  const args = valuesOf(command.args)
  if (args.includes('--help')) return false
  const line = `${command.program} ${args.join(' ')}`.slice(0, MAX_LENGTH)
  if (PRINTER.test(line) || getsValue(line) || selectsSecret(command, args)) return true
  const operands = operandsOf(command)
  const named = `${command.program} ${operands.join(' ')}`.slice(0, MAX_LENGTH)
  if (hasTrait(command.program, 'views') || NAMES_OTHER_THINGS.test(named) || SCAFFOLDS.test(named)) return false
  // In `pytest auth token`, the words pick tests.
  return asksForSecret(operands) && !checksRunBy(launched).length
}

/** `HEAD:.env` and `if=.env` name a file too. */
const withoutLead = (word: string): string => word.replace(/^.*[=:]/s, '')

/** For a word that may as well be a folder or a pattern. */
const mayNameOne = (word: string): boolean => !/\s/.test(word) && mayHoldSecrets(withoutLead(word), false)

export const namesCredentialFile = (word: string): boolean => mayHoldSecrets(withoutLead(word))

/** `tee .env` prints what it writes, and `sed -i` quotes it in an error. */
const ECHOES_WRITES = /^(tee|sed)$/

/** Whether its output may show the content of a credential file. */
function showsCredentialFile(command: ShellCommand): boolean {
  const { program, workdir, redirects } = command
  // After `cd ~/.aws`, the plain name `credentials` is one.
  const names = hasTrait(program, 'searches') || isInterpreter(program) ? mayNameOne : namesCredentialFile
  const isOne = ({ value }: { value: string }) => names(value) || (!/^\d/.test(value) && names(`${workdir}/${value}`))
  const args = valuesOf(command.args)
  const anyWord = () => args.some((arg) => !arg.startsWith('--exclude') && mayNameOne(arg))
  if (program === 'git') return args.some((arg) => /^(show|diff|blame|grep|-p)$/.test(arg)) && anyWord()
  if (program === 'find') return args.includes('-exec') && anyWord()
  // `grep -r KEY --include=.env .` picks the file by an option.
  const picks = (arg: string, index: number) =>
    /^(--include|--glob|-g)\b/.test(arg) && [arg, args[index + 1] ?? ''].some(mayNameOne)
  if (hasTrait(program, 'searches') && args.some(picks)) return true
  // `cp .env .env.old` reads the file and prints none of it.
  const shown = fileUsesOf(command).flatMap(({ read = [], write = [] }) =>
    ECHOES_WRITES.test(program) ? [...read, ...write] : write.length && !isInterpreter(program) ? [] : read,
  )
  const isFed = redirects.some(({ operator, target }) => operator === '<' && isOne(target))
  return (
    shown.some(isOne) || (isFed && (program === 'read' || hasTrait(program, 'views') || fileUsesOf(command).length > 0))
  )
}

function printsSecret(command: ShellCommand): boolean {
  const { program, substitutedInto } = command
  if (substitutedInto && !/^(echo|printf|diff|cat)$/.test(substitutedInto.program)) return false
  const args = valuesOf(command.args)
  if (program === 'printenv') return args.some(namesSecret)
  if (hasTrait(program, 'printsWords')) {
    return [...args.join(' ').matchAll(/\$\{?(\w+)/g)].some(([, name = '']) => namesSecret(name))
  }
  return printsBareSecret(command) || showsCredentialFile(command)
}

const sourcesCredentialFile = ({ program, args }: ShellCommand) =>
  /^(source|\.)$/.test(program) && valuesOf(args).some(namesCredentialFile)

const printsVariables = ({ program, args }: ShellCommand) =>
  /^(env|printenv)$/.test(program) ||
  (hasTrait(program, 'printsWords') && args.some(({ text }) => /\$\{?[A-Z]/.test(text)))

/** Whether a line's output may hold a secret with nothing around it to know it by: `gh auth token`, `cat .env`. */
export const mayPrintSecret = (commands: ShellCommand[]): boolean =>
  commands.some(printsSecret) || (commands.some(sourcesCredentialFile) && commands.some(printsVariables))

/** `gh auth token > file` and `echo "$API_KEY" > file`, but not `echo '${NPM_TOKEN}' > .npmrc`. */
export function writesUnseenSecret(command: ShellCommand): boolean {
  const source = writerOf(command)
  if (!hasTrait(source.program, 'printsWords')) return printsBareSecret(source)
  const expanded = source.argv.filter(({ dynamic, text }) => dynamic && !text.startsWith("'"))
  return expanded.some(
    ({ value, printedBy }) =>
      (printedBy && printsBareSecret(printedBy)) ||
      [...value.matchAll(/\$\{(\w+)\}/g)].some(([, name = '']) => namesSecret(name)),
  )
}
