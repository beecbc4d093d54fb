import { namesSecret } from '../../toolcall/secret-names.js'
import { inlineCode } from '../inline-code.js'
import { readOptions, valuesOf } from '../options.js'
import { hasTrait, isInterpreter, spelled, writesFile } from '../programs.js'
import type { ShellCommand } from '../shell/command.js'

/** Keeps the names in `NAME=value` lines, or only counts them. */
export const DROPS_VALUES =
  /^(cut -d ?= -f ?1( |$)|awk -F ?= \{ ?print \$1 ?\}|sed (-[Ee] )?s(.)=\.[*+]\$?\4|wc\b|grep -\w*o\w* \^\[[^\]]+\][*+]=?( |$))/

const MAX_STAGES = 20

/** Programs whose output is still what they were fed, or whole lines of it. */
const PASSES_ON = /^(cat|tee|sort|uniq|e?grep|rg|head|tail|less|more|base64|tr|column|xxd|od)$/
const SECRET_WORD = /token|secret|passw|credential|(?<![a-z])key|apikey/i
/** `$A` and `${A:-unset}`, but not `${A:+set}`, `${#A}` or `${A:0:4}`. */
const VALUE = /(?<!\\)\$(?:(\w+)|\{(\w+)(?:\}|:?[-=?]))/g

/** Single quotes, and the test in `$([ -n "$KEY" ] && echo set)`. */
const NOT_PRINTED = /^'[^']*'|\$\( ?(?:if )?(?:\[\[?|test) [^&|;)]*/g

/** The later stages of a command's pipeline. */
export function stagesAfter(command: ShellCommand, commands: ShellCommand[]): ShellCommand[] {
  const start = commands.indexOf(command)
  let end = start + 1
  while (end < Math.min(commands.length, start + MAX_STAGES) && commands[end]?.pipedFrom === commands[end - 1]) end++
  return commands.slice(start + 1, end)
}

const listsAll = ({ program, argv }: ShellCommand): boolean =>
  /^(env|printenv|set|export|declare)$/.test(program) && argv.every(({ value }) => /^-[px0]$/.test(value))

/** `console.log(process.env.A)` and `print(os.getenv('A'))`, but not its length or whether it is set. */
const PRINTED_BY_CODE =
  /(?:^|\b(?:console\.log|print|puts)[( ](?:['"][^'"\n]{0,80}['"] ?[,+] ?)?)(?:process\.env\.(\w+)|(?:process\.env|os\.environ|ENV)\[['"](\w+)['"]\]|os\.(?:getenv|environ\.get)\(['"](\w+)['"]\))(?=\)|;|$)/g

/** `security find-generic-password` shows the password only with `-w` or `-g`. */
const SHOWS_KEYCHAIN =
  /^(-\w+ )*(find-\w+-password (.* )?-[a-z]*[wg][asl]?( |$)|dump-keychain (.* )?-d|export (?!.*-t (certs|pubKeys)))/

function namedBy(command: ShellCommand): string | undefined {
  const { program, args, argv } = command
  // Only `node -e` and the like.
  // In a heredoc, `print(os.environ…)` is usually text that the script writes to a file.
  if (isInterpreter(program) && command.stdin === undefined)
    return [...inlineCode(command).matchAll(PRINTED_BY_CODE)].map(([, ...names]) => names.join('')).find(namesSecret)
  if (program === 'security')
    return SHOWS_KEYCHAIN.test(valuesOf(argv).join(' ').slice(0, 1000)) ? 'the keychain' : undefined
  if (program === 'printenv') return valuesOf(argv).find(namesSecret)
  if (!hasTrait(program, 'printsWords')) return undefined
  const written = args.filter(({ dynamic }) => dynamic).map(({ text }) => text.replace(NOT_PRINTED, ''))
  // After `TOKEN=test; echo $TOKEN`, the model knows it already.
  const isOwn = argv.every(({ dynamic }) => !dynamic) && !written.some((text) => /\$\{\w+:?[-=]/.test(text))
  const names = [...written.join(' ').matchAll(VALUE)].map(([, bare, braced]) => bare ?? braced ?? '')
  return isOwn ? undefined : names.find((name) => name === name.toUpperCase() && namesSecret(name))
}

/** `-c` and `-q` show no line, and `head -c 4` only the start of one. */
const hides = (stage: ShellCommand): boolean =>
  !PASSES_ON.test(stage.program) || DROPS_VALUES.test(spelled(stage)) || readOptions(stage.argv).has('-c', '-q', '-l')

/** What a command prints from the environment or the keychain into the conversation, if that may be a secret. */
export function secretVariableShownBy(command: ShellCommand, commands: ShellCommand[]): string | undefined {
  const named = namedBy(command)
  if ((!named && !listsAll(command)) || command.substitutedInto) return undefined
  const stages = stagesAfter(command, commands)
  const last = stages.at(-1) ?? command
  if (stages.some(hides) || writesFile(last) || /(?<!2)> ?\/dev\/null/.test(last.text)) return undefined
  const filters = stages.filter(({ program, argv }) => /grep|rg/.test(program) && !readOptions(argv).has('-v'))
  const picksSecrets = filters.every(({ argv }) => valuesOf(argv).some((word) => SECRET_WORD.test(word)))
  return named ?? (picksSecrets ? 'the environment' : undefined)
}
