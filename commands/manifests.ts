import { locate } from '../toolcall/locate.js'
import { hasTrait } from './programs.js'
import type { ShellCommand } from './shell/command.js'

/** `make -C web`, `npm --prefix web`, `cargo --manifest-path web/Cargo.toml`. */
const POINTS_ELSEWHERE =
  /^(?:-C|--(?:prefix|cwd|dir|directory|project|project-dir|project-directory|manifest-path|git-dir|file|makefile))(?:=(.+))?$/
/** `pnpm --filter api`, `npm -w api`. */
const PICKS_WORKSPACES = /^(?:-[wFr]|-ws|--(?:workspaces?|filter|recursive))(?:=(.+))?$/
const MANIFEST = /^(?:package\.json|[Mm]akefile|[Jj]ustfile|Taskfile\.ya?ml|\.?mise\.toml|deno\.json|pyproject\.toml)$/

/** Where a command that runs in `folder` looks for its project. Git's `-C` is in that folder already. Lesson ids depend on it. */
export function projectFolderOf({ program, args }: ShellCommand, folder: string): string {
  for (const [index, { value }] of args.entries()) {
    const member = hasTrait(program, 'nodePackages') ? PICKS_WORKSPACES.exec(value) : null
    if (member) return `${folder}/${(member[1] ?? args[index + 1]?.value ?? '').slice(0, 300)}`
    const option = POINTS_ELSEWHERE.exec(value)
    const points = option ? program !== 'git' || value !== '-C' : value === '-f' && hasTrait(program, 'fNamesManifest')
    const target = points && (option?.[1] ?? args[index + 1]?.value)
    if (target) return locate(target.slice(0, 300), folder)
  }
  return folder
}

/** A file that declares scripts, tasks or targets. */
export const isManifest = (fileName: string): boolean => MANIFEST.test(fileName)
