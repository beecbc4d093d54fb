/** "Always use" one of a group rules out the others. */
const RIVALS = [
  ['npm', 'pnpm', 'yarn', 'bun'],
  ['pip', 'uv', 'poetry', 'pipenv'],
  ['docker', 'podman'],
  ['terraform', 'tofu'],
  ['jest', 'vitest'],
]

/** Taken for a program in any spelling, and with arguments. */
const KNOWN = new Set([
  ...RIVALS.flat(),
  ...(
    'ansible apt apt-get awk aws az bash biome black brew bundle bunx cargo cat cdk chmod chown cmake composer conda cp ' +
    'curl dd deno dnf docker-compose dotnet egrep eslint eval fd find flake8 fly gcc gcloud gem gh git go gofmt gradle ' +
    'grep helm heroku kill killall kubectl lerna ls make mocha mongo mongosh mv mvn mypy mysql nano netlify node npx nvm ' +
    'perl php pip3 pipx pkill prettier prisma psql pulumi pylint pytest python python2 python3 rails rake redis-cli rg ' +
    'rm rsync ruby ruff scp sed sh sleep sqlite3 ssh sudo systemctl tar tox ts-node tsc tsx vercel vim webpack wget ' +
    'wrangler xargs yum'
  ).split(' '),
])

export const isKnownProgram = (word: string): boolean => KNOWN.has(word)

const NOT_PROGRAMS =
  /^(all|any|it|this|that|them|var|let|const|null|undefined|goto|class|enum|global|print|emoji|jargon|slang|markdown|inheritance|recursion|reflection|force|root|regex|prod|production|staging|main|master|\w+(s|ing))$/

/** An unknown lower-case word could be a tool. "Never use mocks" or "never use var" must not become a check. */
export const mayBeProgram = (word: string): boolean =>
  /^[a-z][a-z\d_-]*(\.(sh|py))?$/.test(word) && !NOT_PROGRAMS.test(word)

export const rivalsOf = (program: string): string[] =>
  RIVALS.find((group) => group.includes(program))?.filter((rival) => rival !== program) ?? []

/** `pip` is also spelled `pip3`, but `python` is often ruled out in favour of `python3`. */
export const isSameProgram = (named: string, run: string): boolean =>
  named === run || (named === 'pip' && /^pip[\d.]+$/.test(run))
