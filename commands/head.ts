// Released lesson ids hash what these functions return. A change of spelling needs an alias in advisor/lessons/former-ids.ts.

import { baseName } from '../toolcall/locate.js'
import { gitOf } from './git.js'
import { hasTrait } from './programs.js'
import type { ShellCommand } from './shell/command.js'

const MAX_WORDS = 40
const MAX_WORD_LENGTH = 200

/** Programs whose operands are files and patterns, never subcommands. */
const PLAIN =
  /^(?:cat|ls|cd|echo|printf|e?grep|rg|find|fd|sed|awk|jq|head|tail|wc|sort|cut|tr|rm|cp|mv|ln|mkdir|touch|chmod|tree|diff|stat|du|file|which|tar|curl|wget|psql|mysql|sqlite3|pytest|tsc|kill|pkill|ssh|scp|rsync|tee)$/
/** Words that the name goes on after: `gh` in `gh pr`, `run` in `npm run build`, `stash` in `git stash pop`. */
const LEADS_ON =
  /^(?:gh|glab|aws|az|gcloud|npx|bunx|uvx|run|run-script|exec|dlx|x|compose|tool|mod|pip|stash|worktree|remote|submodule|config|container|image|volume|network)$/
/** What follows their `run` picks tests, and names no script. */
const RUNS_BY_FILTER = /^(?:vitest|nextest|golangci-lint)$/
const INTERPRETER = /^(?:python[\d.]*|py|node|bun|deno|tsx|ruby|perl|php|bash|sh|zsh|run)$/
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

/** The program with its subcommands or script: `gh pr diff`, `uv run pytest`, `python manage.py`. */
export function headOf(command: ShellCommand): string[] {
  const { program, args } = command
  if (command.cmdlet) return [command.cmdlet]
  const head = [program]
  if (PLAIN.test(program)) return head
  let wanted = /^(?:gh|glab|aws|az|gcloud)$/.test(program) ? 2 : 1
  const git = gitOf(command, args)
  const start = git ? args.length - git.words.length - 1 : 0
  for (let index = start; wanted > 0 && index < Math.min(args.length, start + 8); index++) {
    const word = args[index]?.value ?? ''
    const interprets = INTERPRETER.test(head.at(-1) ?? '')
    if (LEADING_OPTION.test(word) || LEADING_OPTIONS_OF.get(head.join(' '))?.test(word)) index++
    else if (LEADING_SWITCH.test(word) || (interprets && word === '-m')) continue
    else if (interprets && SCRIPT.test(word)) return [...head, baseName(word)]
    else if (!SUBCOMMAND.test(word) || /\.\w+$/.test(word)) break
    else {
      head.push(word)
      if (RUNS_BY_FILTER.test(head.at(-2) ?? '') || (!LEADS_ON.test(word) && !INTERPRETER.test(word))) wanted--
    }
  }
  return head
}

/** The other arguments, without prose: for `git commit -am "Fix it" a.ts`, `-am` and `a.ts`. */
export function wordsOf({ args, program }: ShellCommand, head: string[]): string[] {
  const words: string[] = []
  let named = 1
  for (const [index, { value }] of args.slice(0, MAX_WORDS).entries()) {
    if (value === head[named]) named++
    else if (!(hasTrait(program, 'forge') && (value === '-m' || PROSE.test(args[index - 1]?.value ?? '')))) {
      words.push(value.slice(0, MAX_WORD_LENGTH))
    }
  }
  return words
}

export const runsAScript = ([program = '']: string[]): boolean => INTERPRETER.test(program)
