import { fingerprint } from '../../toolcall/bounded.js'
import type { Call } from '../../toolcall/call.js'
import { folderOf } from '../../toolcall/locate.js'
import { commandOf } from '../../toolcall/parameters.js'
import { oneLine } from '../../toolcall/quote.js'
import type { ShellCommand } from '../../toolcall/shell/command.js'
import { parseShell } from '../../toolcall/shell/parse.js'
import { isGlue, onlyViews, operandsOf } from '../../toolcall/shell/roles.js'

const MAX_STEPS = 40
const MAX_WORDS = 40
const MAX_WORD_LENGTH = 200

/** Names a place so that it is the same in every worktree and clone: `src/a.ts` for `/work/shop/src/a.ts`. */
export type Namer = (place: string) => string

/** One program of a command line, read for blame. */
export interface Step {
  command: ShellCommand
  /** The program with its subcommands or script: `gh pr diff`, `uv run pytest`. */
  head: string[]
  /** What follows the head, without prose such as a commit message. */
  words: string[]
  /** `sudo` and assignments before the program. */
  prefix: string[]
  folder: string
  /** It does the work that the call is for, unlike `cd`, `echo` or a `| tail`. */
  works: boolean
  /** The author allows for its failure: `x || y`, `2>/dev/null`, or `2>&1 | grep`. */
  guarded: boolean
  /** Its exit status is the call's, or stops the call. */
  decides: boolean
}

/** Programs whose operands are files and patterns, never subcommands. */
const PLAIN =
  /^(?:cat|ls|cd|echo|printf|e?grep|rg|find|fd|sed|awk|jq|head|tail|wc|sort|cut|tr|rm|cp|mv|ln|mkdir|touch|chmod|tree|diff|stat|du|file|which|tar|curl|wget|psql|mysql|sqlite3|pytest|tsc|kill|pkill|ssh|scp|rsync|tee)$/
/** Words after which another word is still part of the name. */
const LEADS_ON =
  /^(?:gh|glab|aws|az|gcloud|npx|bunx|uvx|run|run-script|exec|dlx|x|compose|tool|mod|pip|stash|worktree|remote|submodule|config|container|image|volume|network)$/
/** What follows their `run` picks tests, and names no script. */
const RUNS_BY_FILTER = /^(?:vitest|nextest|golangci-lint)$/
const INTERPRETER = /^(?:python[\d.]*|node|bun|deno|tsx|ruby|perl|php|bash|sh|zsh|run)$/
const SUBCOMMAND = /^[a-z][\w:@.-]{0,39}$/i
export const SCRIPT = /\.(?:py|[cm]?[jt]s|rb|pl|php|sh)$/
/** What may stand before a subcommand: options with a value in the next word, and those without. */
const LEADING_OPTION =
  /^(?:-[Cw]|--(?:filter|cwd|prefix|with|project|dir|namespace|(?:kube-)?context|kubeconfig|profile|region))$/
const LEADING_OPTIONS_OF = new Map([
  ['kubectl', /^-n$/],
  ['helm', /^-n$/],
  ['docker compose', /^(?:-[fp]|--file|--env-file)$/],
])
const LEADING_SWITCH = /^(?:-y|--yes|-s|--silent|-j\d+|--?[\w-]{2,}=.*)$/
/** Options whose value is prose for people. */
const PROSE = /^(?:-[a-z]?m|--message|--body|--title|--description|--notes)$/

function headOf(command: ShellCommand): string[] {
  const { program, args } = command
  const head = [program]
  if (PLAIN.test(program)) return head
  let wanted = /^(?:gh|glab|aws|az|gcloud)$/.test(program) ? 2 : 1
  const start = program === 'git' ? args.findIndex(({ value }) => value === operandsOf(command)[0]) : 0
  for (let index = Math.max(start, 0); wanted > 0 && index < Math.min(args.length, 8); index++) {
    const word = args[index]?.value ?? ''
    const interprets = INTERPRETER.test(head.at(-1) ?? '')
    if (LEADING_OPTION.test(word) || LEADING_OPTIONS_OF.get(head.join(' '))?.test(word)) index++
    else if (LEADING_SWITCH.test(word) || (interprets && word === '-m')) continue
    else if (interprets && SCRIPT.test(word)) return [...head, word.slice(word.lastIndexOf('/') + 1)]
    else if (!SUBCOMMAND.test(word) || /\.\w+$/.test(word)) break
    else {
      head.push(word)
      if (RUNS_BY_FILTER.test(head.at(-2) ?? '') || (!LEADS_ON.test(word) && !INTERPRETER.test(word))) wanted--
    }
  }
  return head
}

function wordsOf({ args, program }: ShellCommand, head: string[]): string[] {
  const words: string[] = []
  let named = 1
  for (const [index, { value }] of args.slice(0, MAX_WORDS).entries()) {
    if (value === head[named]) named++
    else if (!(/^(?:git|gh|glab)$/.test(program) && (value === '-m' || PROSE.test(args[index - 1]?.value ?? '')))) {
      words.push(value.slice(0, MAX_WORD_LENGTH))
    }
  }
  return words
}

export function stepsOf(source: string, cwd?: string): Step[] {
  const commands = parseShell(source).commands.slice(0, MAX_STEPS)
  const outer = commands.filter((command) => !command.substitutedInto)
  return commands
    .filter(({ program }) => program)
    .map((command) => {
      const later = command.substitutedInto ? [] : outer.slice(outer.indexOf(command) + 1)
      const silenced =
        command.redirects.some(({ target }) => target.value === '/dev/null') && /[2&]> ?\/dev/.test(command.text)
      const filtered =
        command.text.includes('2>&1') && later[0]?.joiner === '|' && /^(?:e?grep|rg|wc)$/.test(later[0].program)
      const aside =
        Boolean(command.pipedFrom ?? command.substitutedInto) &&
        onlyViews(command) &&
        !/^(?:jq|awk)$/.test(command.program)
      const head = headOf(command)
      return {
        command,
        head,
        words: wordsOf(command, head),
        prefix: [
          ...command.wrappers.filter((wrapper) => wrapper === 'sudo'),
          ...Object.entries(command.env).map(([name, value]) => `${name}=${value.slice(0, MAX_WORD_LENGTH)}`),
        ],
        folder: folderOf(command, cwd),
        works: !isGlue(command) && !aside,
        guarded:
          silenced ||
          filtered ||
          command.joiner === '||' ||
          later.find(({ joiner }) => joiner !== '|')?.joiner === '||',
        decides:
          !command.substitutedInto &&
          later[0]?.joiner !== '|' &&
          later.every(({ joiner }) => joiner === '&&' || joiner === '|'),
      }
    })
}

export const asksForHelp = ({ words, head }: Step): boolean =>
  head[1] === 'help' ||
  (head[1] === 'version' && !words.length) ||
  words.some((word) => /^(?:--help|--version)$/.test(word))

export const runsAScript = ({ head: [program = ''] }: Step): boolean => INTERPRETER.test(program)

export const stepText = ({ head, words }: Step): string => [...head, ...words].join(' ')

/** What aims a step besides its words: `RAILS_ENV=production`, or a folder of the project such as `infra/prod`. */
export const aimOf = ({ prefix, folder }: Step, name: Namer): string =>
  [...prefix.map((word) => word.slice(word.indexOf('=') + 1)), name(folder).replace(/^\/.*/s, '')]
    .join(' ')
    .slice(0, MAX_WORD_LENGTH)

/** The guarded environment that a step is aimed at in that way, if any. */
export const environmentOf = (step: Step, name: Namer): string | undefined =>
  /\b(?:prod|production|live|staging)\b/i.exec(aimOf(step, name))?.[0]

/** Equal for two command lines that do the same work, wherever they do it. */
export const workOf = (steps: Step[]): number | undefined => {
  const working = steps.filter(({ works }) => works)
  return working.length ? fingerprint(working.map(stepText).join('\n')) : undefined
}

const TYPED_LENGTH = 240

/** A call's command line, if it is short enough to offer whole. */
export function wholeLine(call: Call): { text: string } | undefined {
  const text = commandOf(call)
  return text === undefined || text.length > TYPED_LENGTH ? undefined : { text: oneLine(text, TYPED_LENGTH) }
}

/** A step as it could be typed again, by someone who is in `from` or else where the call began. */
export function typed(step: Step, from?: string): string {
  const { text, directories, program } = step.command
  const whole = text.includes('<<') ? stepText(step) : text.replace(/ 2>&1$/, '')
  const last = directories.at(-1)
  const moved =
    from === undefined || from === step.folder
      ? last && !/^[/~$]|^\w:/.test(last)
        ? last
        : undefined
      : (last ?? step.folder)
  const relative = step.words.every((word) => !word.startsWith('/')) && program !== 'cd'
  return oneLine(moved && relative ? `cd ${moved} && ${whole}` : whole, TYPED_LENGTH)
}
