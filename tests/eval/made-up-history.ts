import { labelled } from '../../eval/history.js'

const failing = (command, output) => ({
  tool: 'Bash',
  input: { command },
  is_error: true,
  output: `Exit code 1\n${output}`,
})
const working = (command) => ({ tool: 'Bash', input: { command }, is_error: false, output: 'ok' })
const edit = (n) => ({
  tool: 'Edit',
  input: { file_path: `/work/shop/src/${n % 5}.ts`, old_string: `${n}`, new_string: `${n}!` },
  is_error: false,
  output: '',
})
const reading = (input, output = '') => ({ tool: 'Read', input, is_error: output !== '', output })

/** Mistakes that come back with other arguments. */
const LASTING = [
  (n) => [failing(`gh pr diff ${n} --stat`, 'unknown flag: --stat'), working(`gh pr diff ${n} --name-only`)],
  (n) => [failing(`python job${n}.py`, 'bash: python: command not found'), working(`python3 job${n}.py`)],
  (n) => [
    failing(`grep -r t${n} --include=*.ts .`, '(eval):1: no matches found: --include=*.ts'),
    working(`grep -r t${n} --include='*.ts' .`),
  ],
  (n) => [
    failing(`npm install lib${n}`, 'npm error Unsupported URL Type "workspace:": workspace:*'),
    working(`pnpm install lib${n}`),
  ],
  () => [
    reading(
      { file_path: '/work/shop/schema.sql' },
      'File content (90000 tokens) exceeds maximum allowed tokens (25000).',
    ),
    reading({ file_path: '/work/shop/schema.sql', limit: 200 }),
  ],
  () => [reading({ file_path: '/work/shop/TODO.md' }, 'File does not exist.')],
]

/** Failures that say nothing of the next such call, which works. */
const PASSING = [
  (n) => [failing('pnpm test', 'Tests  2 failed | 9 passed'), edit(n), working('pnpm test')],
  (n) => [
    failing('node src/main.js', "TypeError: Cannot read properties of undefined (reading 'id')"),
    edit(n),
    working('node src/main.js'),
  ],
  () => [failing('git fetch', 'fatal: unable to access: Could not resolve host: example.com'), working('git fetch')],
  (n) => [
    failing(`git checkout -b cart${n}`, `fatal: a branch named 'cart${n}' already exists`),
    working(`git checkout -b till${n}`),
  ],
  (n) => [
    failing(`jq .a${n} out.json`, 'jq: error (at out.json:1): Cannot index array'),
    working(`jq .b${n} out.json`),
  ],
  (n) => [
    failing(`git commit -m c${n}`, 'husky - pre-commit script failed (code 1)'),
    edit(n),
    working(`git commit -m c${n}`),
  ],
  (n) => [edit(n), working('pnpm test'), working(`git commit -m d${n}`), working('node src/main.js')],
]

/** Sixty sessions of a small project, eight hours apart. A seed gives one history. */
export function madeUpHistory(seed) {
  let state = seed
  const random = (below) => {
    state = (state * 48271) % 2147483647
    return state % below
  }
  const calls = Array.from({ length: 60 }, (_, session) => {
    const kinds = Array.from({ length: 8 }, () => (random(4) ? PASSING : LASTING))
    return kinds
      .flatMap((kind) => kind[random(kind.length)](random(1000)))
      .map((call, index) => {
        const at = (seconds) => new Date(Date.UTC(2026, 2, 1, 8 * session, index, seconds)).toISOString()
        return labelled({
          ...call,
          id: `${session}-${index}`,
          session: `s${session}`,
          cwd: '/work/shop',
          time: at(0),
          end: at(2),
        })
      })
  })
  return { project: 'shop', calls: calls.flat() }
}
