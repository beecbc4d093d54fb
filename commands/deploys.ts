import type { ShellCommand } from '../toolcall/shell/command.js'
import { readOptions, valuesOf } from '../toolcall/shell/options.js'
import { onlyHandlesText, spelled } from './call.js'

const DEPLOY_WORD = /(^|[:_./-])deploy($|[:_.-])/
const DEPLOYS = [
  /^kubectl (\S+ )*(apply|rollout (restart|undo)|scale|set image)\b/,
  /^helm (\S+ )*(install|upgrade|rollback)\b/,
  /^(terraform|tofu|terragrunt) (-\S+ )*apply\b|^pulumi up\b/,
  /^(npm|pnpm|yarn|cargo|poetry|uv) publish\b|^twine upload\b|^gem push\b|^gh release create\b/,
  /^vercel (\S+ )*--prod\b|^ansible-playbook\b|^git push (\S+ )*(heroku|dokku)\b/,
]
/** They take a deploy script or workflow as a file to check or show. */
const INSPECTS =
  /^(\w*lint[\w-]*|shellcheck|shfmt|ruff|black|flake8|mypy|pyright|tsc|prettier|biome|vitest|jest|pytest|n?vim?|nano|code|bat|stat|file|yq|ln)$/
const MAX_MATCHED_LENGTH = 1000

/** Whether a command ships something: a script or subcommand named deploy, or a well-known equivalent. */
export function isDeploy(command: ShellCommand): boolean {
  const { program, argv } = command
  const line = spelled(command).slice(0, MAX_MATCHED_LENGTH)
  if (/ --(help|dry-run)/.test(line)) return false
  if (DEPLOYS.some((pattern) => pattern.test(line))) return true
  const isScript = /^(ba|z)?sh$/.test(program) && !/^-\w*c/.test(argv[0]?.value ?? '')
  if ((onlyHandlesText(command) && !isScript) || /^(git|kubectl)$/.test(program)) return false
  if (isScript && argv[0]?.value === '-n') return false
  if (program === 'gh' && !line.startsWith('gh workflow run')) return false
  const words = [program, ...valuesOf(readOptions(argv).operands).slice(0, 3)]
  const named = words.findIndex((word) => !word.includes(' ') && DEPLOY_WORD.test(word))
  return (
    named >= 0 &&
    !words.slice(0, named).some((word) => INSPECTS.test(word)) &&
    !words.some((word) => /^(test|lint|list|status|logs)$/.test(word))
  )
}

const PRODUCTION = /(^|[^a-z])(prod|production|prd)([^a-z]|$)/i
const ELSEWHERE =
  /(^|[^a-z])(dev|development|staging|stage|preview|test|qa|local|sandbox|non-?prod|pre-?prod)([^a-z]|$)/i

export const namesProduction = (name: string): boolean => PRODUCTION.test(name) && !/(non|pre)-?prod/i.test(name)

/** A deploy that names no environment is taken to go to production. */
export function deploysToProduction(command: ShellCommand): boolean {
  const line = [...Object.values(command.env), spelled(command)].join(' ').replace('--stage', '')
  return isDeploy(command) && (namesProduction(line) || !ELSEWHERE.test(line))
}
