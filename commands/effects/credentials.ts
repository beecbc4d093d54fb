import { isCredentialFile } from '../../toolcall/credential-files.js'
import type { Access } from '../accesses.js'
import { valuesOf } from '../options.js'
import { writerOf } from '../output.js'
import { hasTrait, spelled } from '../programs.js'
import { namesCredentialFile } from '../secret-printers.js'
import type { ShellCommand } from '../shell/command.js'
import { DROPS_VALUES, stagesAfter } from './shown-variables.js'

/** Folders of keys, which a recursive search or an archive reads whole, and logins that are not named like one. */
const KEY_STORES =
  /\/\.(ssh|aws|gnupg)$|\/\.password-store(\/|$)|\/oauth_creds\.json$|\/gcloud\/(credentials|access_tokens)\.db$|advisor[^/]*\/token$/

export const mayHoldCredentials = ({ path, glob }: Access): boolean =>
  isCredentialFile(path) || KEY_STORES.test(glob ? path.replace(/(\/\*+){1,8}$/, '') : path)

/** `grep DB_PORT .env`, but not `grep -A9 DB_PORT .env`. */
const PICKS_PLAIN_SETTING = /^(grep|rg) (-[inE]+ )*\^?(\w+_PORT|NODE_ENV|LOG_LEVEL|CORS\w*)=?( [^-\s]\S*)*$/

/** `export $(cat .env)`, `cp .env .env.old` and `cut -d= -f1 .env` show no value. */
export function staysUnseen(command: ShellCommand, commands: ShellCommand[]): boolean {
  const { program, argv, substitutedInto } = command
  if (substitutedInto && /^(export|env|eval|source)$/.test(substitutedInto.program)) return true
  if (program === 'cp') return isCredentialFile(argv.at(-1)?.value.split('/').at(-1) ?? '')
  return [command, ...stagesAfter(command, commands)].some((stage) =>
    [DROPS_VALUES, PICKS_PLAIN_SETTING].some((form) => form.test(spelled(stage))),
  )
}

const SETS_SECRET =
  /(?:^| )(?:(?:secrets?|env|variables?)[ :](?:versions )?(?:set|put|add|create|update|import|bulk)|kv (?:put|patch)|--[a-z-]*(?:password|token|key)-stdin|--with-token)(?: |$)|^(?:(?:go)?pass insert|secret-tool store|keyring set|chpasswd)\b/

/** A quick test that is true of every line that feeds a command which `takesSecret`. */
export const mayFeedSecret = (line: string): boolean =>
  /<<|\|/.test(line) && /secret|env|variable|kv p|-stdin|token|pass|keyring/.test(line)

const feederOf = (command: ShellCommand): ShellCommand =>
  command.stdin === undefined && command.pipedFrom ? command.pipedFrom : command

/** `vercel env add NAME` and `docker login --password-stdin` take whatever they are fed for a secret. */
function takesSecret(command: ShellCommand): boolean {
  const { program, args, stdin, pipedFrom } = command
  if (stdin === undefined && !pipedFrom) return false
  if (!SETS_SECRET.test([program, ...valuesOf(args).filter((word) => !/\s/.test(word))].join(' '))) return false
  const source = feederOf(command)
  const body = source.stdin
  // `printf %s "$KEY"` only names it.
  const fed = body === undefined ? valuesOf(source.args) : [body.trim()]
  return !fed.every((word) => /^(?:-[neE]+|%s(?:\\n)?|\$\{?[A-Z_][A-Z_\d]*\}?|\$\([^()]*\))$/.test(word))
}

/** The parts of a command line that it writes into a credential file or a store of secrets, and each with `mask` for what is written. */
export function credentialsWrittenBy(command: ShellCommand, mask: string): [text: string, masked: string][] {
  const { program, text, args, stdin, redirects } = command
  const asOperand = /^(tee|sed)$/.test(program) && valuesOf(args).some(namesCredentialFile)
  const isRedirected = redirects.some(
    ({ operator, resolved }) => operator.includes('>') && namesCredentialFile(resolved.value),
  )
  const isFed = takesSecret(command)
  if (!asOperand && !isRedirected && !isFed) return []
  const source = isFed ? feederOf(command) : writerOf(command)
  const body = (stdin ?? source.stdin)?.trim()
  if (body) return [[body, mask]]
  const words = program === 'sed' ? args.filter((arg) => /^s\W/.test(arg.value)) : source.args
  if (program !== 'sed' && !hasTrait(source.program, 'printsWords')) return []
  if (source.original) {
    // `Set-Content .env 'A=1'`, and the string in `'A=1' > .env`.
    const given = source.original.words
      ?.slice(1)
      .filter(({ value }) => !/^-[a-z]+$/i.test(value) && !namesCredentialFile(value))
    return [
      [source.text, (given ?? [source]).reduce((kept, word) => kept.replace(word.text, `'${mask}'`), source.text)],
    ]
  }
  const written = words.filter((word) => !/^-[neE]+$/.test(word.value) && !/\$\(|`/.test(word.text))
  const whole = program === 'sed' ? text : source.text
  const start = whole.indexOf(source.program) + source.program.length
  const rest = written.reduce((kept, word) => kept.replace(` ${word.text}`, ` ${mask}`), whole.slice(start))
  return [[whole, whole.slice(0, start) + rest]]
}
