import { readOptions, valuesOf } from './options.js'
import { onlyHandlesText, onlyRehearses, spelled, startOf } from './programs.js'
import type { ShellCommand } from './shell/command.js'
import { namesOtherEnvironment, namesProduction } from './targets.js'

const DEPLOY_WORD = /(^|[:_./-])deploy($|[:_.-])/
export const DEPLOYS: [pattern: RegExp, example: string][] = [
  [/^kubectl (\S+ )*(apply|rollout (restart|undo)|scale|set image)\b/, 'kubectl -n shop apply -f a.yaml'],
  [/^helm (\S+ )*(install|upgrade|rollback)\b/, 'helm upgrade shop ./chart'],
  [/^(terraform|tofu|terragrunt) (-\S+ )*apply\b|^pulumi up\b/, 'terraform -chdir=infra apply'],
  [/^(npm|pnpm|yarn|cargo|poetry|uv) publish\b|^twine upload\b|^gem push\b|^gh release create\b/, 'npm publish'],
  [/^vercel (\S+ )*--prod\b|^ansible-playbook\b|^git push (\S+ )*(heroku|dokku)\b/, 'git push heroku main'],
]
/** `shellcheck deploy.sh` deploys nothing: these programs only check or show the file. */
const INSPECTS =
  /^(\w*lint[\w-]*|shellcheck|shfmt|ruff|black|flake8|mypy|pyright|tsc|prettier|biome|vitest|jest|pytest|n?vim?|nano|code|bat|stat|file|yq|ln)$/

/** Whether a command ships something: a script or subcommand named deploy, or a well-known equivalent. */
export function isDeploy(command: ShellCommand): boolean {
  const { program, argv } = command
  const line = startOf(command)
  if (onlyRehearses(command)) return false
  if (DEPLOYS.some(([pattern]) => pattern.test(line))) return true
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

/** A deploy that names no environment is taken to go to production. */
export function deploysToProduction(command: ShellCommand): boolean {
  const line = [...Object.values(command.env), spelled(command)].join(' ').replace('--stage', '')
  return isDeploy(command) && (namesProduction(line) || !namesOtherEnvironment(line))
}
