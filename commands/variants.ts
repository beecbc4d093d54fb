// Other ways in which agents write the same command.
import { commandsOf } from './parse.js'

const SCRIPT = /^(npm|pnpm|yarn) (run )?(test|start)\b(?![:-])/
const OWN_SCRIPT = /^(pnpm|yarn|bun) run (?!(?:install|add|update|test|build)\b)(?=\w)/
const LAUNCHER = /^(?:npx|bunx|(?:pnpm|yarn|bundle) exec|(?:uv|poetry) run) (?=\w)/

/** `npx prisma generate` is `prisma generate`. Nothing for a command without such a launcher. */
export const bareOf = (command: string): string | undefined =>
  LAUNCHER.test(command) ? command.replace(LAUNCHER, '') : undefined

/** The words that `variantsOf` puts around a command. */
export const ADDED_BY_VARIANTS = /\b(cd|timeout|tail)\b|2>/

/** Lines that do what this one does, if it is run in `folder`. */
export function variantsOf(command: string, folder: string): string[] {
  const written = commandsOf({ tool: 'Bash', parameters: { command } })
  const isSimple = written.length === 1 && /^[\w./-]+( [^\n#;&]*)?$/.test(command)
  const others = [
    command.replace(SCRIPT, (_, manager, run, script) => `${manager} ${run ? '' : 'run '}${script}`),
    command.replace(OWN_SCRIPT, '$1 '),
    `cd '${folder}' && ${command}`,
    ...(isSimple ? [`timeout 60 ${command}`, `${command} 2>&1 | tail -5`] : []),
  ]
  return others.filter((other) => other !== command)
}

/** The ` run` of `npm run lint`, which people leave out when they write of it. */
export const OPTIONAL_RUN = /(?<=\b(?:npm|pnpm|yarn)) run\b/g
