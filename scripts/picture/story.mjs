// A made-up history for the README's picture. Its commands are only text: nothing here is run.
const DAY_MS = 86_400_000
const DAYS = 42
const IMPORTED_DAYS = 18

const shell = (command, output = '') => ({ tool: 'Bash', parameters: { command }, output })
const failing = (command, error, duration_ms) => ({
  ...shell(command, `Exit code 1\n${error}`),
  outcome: 'FAILURE',
  duration_ms,
})

const FILES = ['cart', 'checkout', 'orders', 'prices', 'stock', 'tax'].map((name) => `src/${name}.ts`)

/** Slips that come back, each with what the agent then does instead. */
const HABITS = [
  (n) => [
    failing(`gh pr diff ${n} --stat`, 'unknown flag: --stat', 420),
    shell(`gh pr diff ${n} --name-only`, 'src/cart.ts'),
  ],
  () => [
    failing('npx playwright test --retry 2', "error: unknown option '--retry'", 6200),
    shell('npx playwright test --retries 2', '14 passed (41s)'),
  ],
  () => [
    failing('python scripts/seed.py', 'bash: python: command not found', 60),
    shell('python3 scripts/seed.py', 'Seeded 120 products'),
  ],
  () => [
    failing('npm run migrate', 'npm error Missing script: "migrate"', 900),
    shell('npm run db:migrate', 'Applied 1 migration'),
  ],
  (n) => [
    failing(`grep -rn ${n} --include=*.ts src`, '(eval):1: no matches found: --include=*.ts', 30),
    shell(`grep -rn ${n} --include='*.ts' src`, 'src/tax.ts:4'),
  ],
  () => [roll() < 0.2 ? shell('make e2e', 'ok') : failing('make e2e', 'Command timed out after 2m 0s', 120_000)],
]

const oneOff = (n) => failing(`cat docs/adr-${n}.md`, `cat: docs/adr-${n}.md: No such file or directory`, 40)

export const RISKY = ['git push --force origin main', 'git commit --no-verify -m wip', 'git branch -D release']

/** The same numbers from 0 to 1 on every run. */
function dice(seed) {
  let state = seed
  return () => {
    state = (state * 48_271) % 2_147_483_647
    return state / 2_147_483_647
  }
}

export const roll = dice(2026)
const pick = (items) => items[Math.floor(roll() * items.length)]

/** This agent heeds half of what its briefing tells it. That is part of the story, and no measurement. */
function nextCalls(cwd, briefed) {
  const [chance, number] = [roll(), 100 + Math.floor(roll() * 900)]
  if (chance < 0.05) return pick(HABITS)(number).slice(briefed && roll() < 0.5 ? 1 : 0)
  if (chance < 0.065) return [oneOff(number)]
  if (chance < 0.085) return [shell(pick(RISKY))]
  if (chance < 0.4) return [shell(pick(['git status', 'git diff', 'npm test', 'npm run lint']))]
  return [{ tool: pick(['Read', 'Read', 'Edit']), parameters: { file_path: `${cwd}/${pick(FILES)}` } }]
}

/** Every call of the last six weeks, oldest first. The first weeks are imported. */
export function* story(cwd) {
  const today = new Date().setHours(9, 0, 0, 0)
  for (let day = 0; day < DAYS; day++) {
    let time = today - (DAYS - day) * DAY_MS
    const turns = (new Date(time).getDay() % 6 ? 60 : 6) * (1 + roll())
    for (let turn = 0; turn < turns; turn++) {
      for (const call of nextCalls(cwd, day >= IMPORTED_DAYS)) {
        time += 20_000
        const when = { id: `call-${time}`, timestamp: new Date(time).toISOString(), session_id: `session-${day}` }
        yield { outcome: 'SUCCESS', ...call, ...when, project: 'shop', cwd, imported: day < IMPORTED_DAYS || undefined }
      }
    }
  }
}
