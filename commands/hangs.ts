// Commands that wait for a person or never end, and what keeps them from it.
import type { ToolUse } from '../toolcall/parameters.js'
import { gitOf, opensNoEditor } from './git.js'
import { headOf } from './head.js'
import { unlaunched } from './launchers.js'
import { messageOf } from './messages.js'
import { valuesOf } from './options.js'
import { commandsOf } from './parse.js'
import { asAssignments, onlyViews, writesFile } from './programs.js'
import type { ShellCommand } from './shell/command.js'

const SERVES = /(?:^|[:_./-])(?:dev|start|serve|server|runserver|watch|preview|storybook|bootRun)(?:$|[:_.-])/
const SERVERS = /^(?:uvicorn|gunicorn|hypercorn|nodemon|vite|webpack-dev-server|http\.server|jupyter|streamlit)$/
/** `systemctl start` and `docker start` hand the job over, and end. */
const HANDS_OVER = /^(?:systemctl|service|docker|podman|brew|pm2|supabase|minikube|colima|pg_ctl|git|gh)$/
const FOLLOWS = /^(?:--watch(?:All)?|--follow)(?:=true)?$/

/** It is named like a server: `npm run dev`, `manage.py runserver`, `uvicorn app:app`, `docker compose up`. */
export function isServer(written: ShellCommand): boolean {
  const command = unlaunched(written)
  const head = headOf(command)
  const next = /\.\w+$/.test(head.at(-1) ?? '') ? valuesOf(command.args).slice(1, 2) : []
  if (head.at(-1) === 'up') return /compose/.test(head.join(' '))
  if (SERVERS.test(command.program)) return !head.includes('build')
  return !HANDS_OVER.test(command.program) && [...head, ...next].some((word) => SERVES.test(word))
}

/** The option by which a command goes on for ever: `--watch`, or the `-f` of `tail` and `logs`. */
export function followingOption(written: ShellCommand): string | undefined {
  const command = unlaunched(written)
  const words = valuesOf(command.args)
  const shows = command.program === 'tail' || command.program === 'journalctl' || headOf(command).includes('logs')
  return words.slice(words.indexOf('logs') + 1).find((word) => FOLLOWS.test(word) || (shows && /^-[fF]$/.test(word)))
}

const NO_PAGER = /^(?:--no-pager|--no-cli-pager|pager=off|(?:\w+_)?PAGER=.*)$/
const UNATTENDED =
  /^(?:--(?:run|ci|once|single-?[Rr]un|no-watch|watch(?:All)?=false|yes|assume-yes|no-?input|non-?interactive|no-interaction|batch(?:-mode)?|no-edit|detach|auto-approve)|-(?:[yd]|batch)|run|(?:CI|DEBIAN_FRONTEND|(?:\w+_)?EDITOR|GIT_TERMINAL_PROMPT)=.*)$/

export const turnsPagerOff = (word: string): boolean => NO_PAGER.test(word)

/** An option or an assignment that says not to wait: `--run`, `-y`, `--no-pager`, `CI=1`. */
export const meansUnattended = (word: string): boolean => NO_PAGER.test(word) || UNATTENDED.test(word)

/** Whether a task is, by its name, another one without the waiting: `css:once` for `css`, `test` for `test:watch`. */
export const endsByItself = (task: string, endless: string): boolean =>
  meansUnattended(task) ||
  `${task}:watch` === endless ||
  ['once', 'run', 'ci'].some((word) => task === `${endless}:${word}`)

/** It is told not to wait, or is ended from outside. */
function runsUnattended(written: ShellCommand): boolean {
  const { args, env, wrappers } = unlaunched(written)
  const assignments = asAssignments(env)
  const words = valuesOf(args).filter((word, at) =>
    word === 'run' ? written.text.includes('vitest') : word !== '-d' || !args[at + 1]?.value.includes('='),
  )
  return (
    [...words, ...assignments].some(meansUnattended) ||
    words.some((word) => /^(?:--abort|(?:--)?quit)$/.test(word)) ||
    wrappers.some((name) => /^(?:g?timeout|nohup|setsid)$/.test(name)) ||
    gitOf(written)?.globals.has('-P') === true ||
    opensNoEditor(gitOf(written)) ||
    Boolean(messageOf(written)?.text)
  )
}

/** What it prints fits on a screen, so no pager waits: `git log -3`, unlike `git log -3 -p`. */
function printsLittle(command: ShellCommand): boolean {
  const words = valuesOf(gitOf(command)?.words ?? command.args)
  const count = Number(/(?:^| )(?:-n ?|--max-count=|-)(\d+)\b/.exec(words.join(' '))?.[1] ?? Number.NaN)
  if (words.some((word) => /^(?:-p|--patch)$/.test(word))) return false
  return count <= (words.includes('--oneline') ? 20 : 3) || words.some((word) => /^--(?:quiet|shortstat)$/.test(word))
}

/** `a &`, and `a | b &`. */
export function goesToBackground({ parameters }: ToolUse, { text }: ShellCommand): boolean {
  const source = String(parameters.command)
  const [rest = ''] = source.slice(source.indexOf(text) + text.length).split('&&', 1)
  return /^[^;\n]*?(?<![&>])&(?![&>])/.test(rest)
}

/** Whether its line feeds it its answers or sends it to the background: `yes | a`, `a < /dev/null`, `a &`. */
export const isSetFree = (call: ToolUse, command: ShellCommand): boolean =>
  command.pipedFrom !== undefined ||
  command.redirects.some(({ operator }) => operator.startsWith('<')) ||
  goesToBackground(call, command)

/** Whether a step cannot be left waiting: it runs in the background, is told not to wait, or shows no pager. */
export function cannotHang(call: ToolUse, command: ShellCommand, pages = false): boolean {
  if (call.parameters.run_in_background === true || isSetFree(call, command) || runsUnattended(command)) return true
  const isPiped = commandsOf(call).some(({ pipedFrom }) => pipedFrom === command)
  const showsNoPager = isPiped || command.substitutedInto !== undefined || writesFile(command) || printsLittle(command)
  return showsNoPager && (pages || (onlyViews(command) && !followingOption(command)))
}
