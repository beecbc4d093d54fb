import { expect, test } from 'vitest'
import { history, read } from './history.js'

const WEB = { cwd: '/work/shop/web', root: '/work/shop' }
const UNMATCHED = 'Exit code 1\nzsh:1: unmatched "'
const NO_WEB = 'Exit code 1\n(eval):cd:1: no such file or directory: web'
const TOO_LARGE = 'File content (31000 tokens) exceeds maximum allowed tokens (25000).'
const agent = (subagent_type) => ({ tool: 'Agent', parameters: { subagent_type, prompt: 'Look at the cart' } })
const find = (parameters) => ({ tool: 'mcp__code__find_symbol', parameters })

/** One failure and no call that got past it. `fixes` has the corrected call, `tells` only gets advice, `spares` nothing. */
const MISTAKES = {
  'a backtick inside double quotes': {
    fails: ['rg -n "```rust" README.md', UNMATCHED],
    fixes: [
      ['ls docs; grep -c "^```" docs/a.md', 'ls docs; grep -c "^\\`\\`\\`" docs/a.md'],
      ['git commit -m "Rename `cart`"', 'git commit -m "Rename \\`cart\\`"'],
    ],
    tells: ['git commit --no-verify -m "Rename `cart`"', 'git push origin "`current_branch`"'],
    spares: [
      'git commit -m "Release of `date +%F`"',
      'git tag "v`cat VERSION`"',
      "rg -n '```rust' a.md",
      'rg "\\`a\\`" a.md',
      'echo `date` "a" # "`"',
      'git commit -m "$(cat <<\'EOF\'\nRename `cart`\nEOF\n)"',
    ],
  },
  'words that the shell ran because of backticks': {
    fails: ['gh pr comment 3 --body "Fixed in `cart`"', '(eval):1: command not found: cart'],
    fixes: [['gh issue create --title "Drop `stock`"', 'gh issue create --title "Drop \\`stock\\`"']],
    spares: ['gh issue create --title "Drop stock"'],
  },
  'a path with parentheses': {
    fails: ['git add app/(shop)/page.tsx', 'Exit code 1\n(eval):1: no matches found: app/(shop)/page.tsx'],
    fixes: [['git add a.ts app/(auth)/[id]/page.tsx; ls', "git add a.ts 'app/(auth)/[id]/page.tsx'; ls"]],
    tells: ['ls app/(auth)/*.tsx'],
    spares: ['git add "app/(auth)/page.tsx"', "sed -E 's/(a)/b/' a.txt", '(cd web/ && ls)'],
  },
  'a kind of subagent that is not installed': {
    fails: [
      agent('reviewer'),
      "Agent type 'reviewer' not found. Available agents: general-purpose, kit:reviewer, Plan",
    ],
    fixes: [[agent('reviewer'), agent('kit:reviewer')]],
    spares: [agent('Plan')],
  },
  'a cd into the folder that the shell is in': {
    fields: WEB,
    fails: ['cd web && npm test', NO_WEB],
    fixes: [
      ['cd web && npm run lint', 'cd /work/shop/web && npm run lint'],
      ['cat web/package.json', 'cat package.json'],
    ],
    tells: ['git add web/a.ts', 'cd web && rm -rf dist'],
    spares: ['cd src && npm test', 'cd /work/shop && cat web/a.ts', 'cat webpack.js', 'git show HEAD:web/a.ts'],
  },
  'a Windows path that Bash took apart': {
    fails: ['cd C:\\dev\\shop && ls', 'Exit code 1\n/usr/bin/bash: line 1: cd: C:devshop: No such file or directory'],
    fixes: [['cat D:\\notes\\a.txt', "cat 'D:\\notes\\a.txt'"]],
    tells: ['ls D:\\notes\\*.txt'],
    spares: ['cat "D:\\notes\\a.txt"', { tool: 'PowerShell', parameters: { command: 'cat D:\\notes\\a.txt' } }],
  },
  'a variable that zsh reserves': {
    fails: ['status=$(git status -s); echo $status', 'Exit code 1\n(eval):1: read-only variable: status'],
    fixes: [
      [
        'status=$(gh run view 5 --json status); echo "status=$status"',
        'my_status=$(gh run view 5 --json status); echo "status=$my_status"',
      ],
    ],
    tells: ['status=1; echo $((status + 1))', "status=1; grep '$status' a.php", 'my_status=0; status=1'],
    spares: ['state=1; gh run view 5 --json status'],
  },
  'a word that starts with =, whatever follows': {
    fails: ['ls; echo ===A===', 'Exit code 1\n(eval):1: ==A=== not found'],
    fixes: [['ls; echo ====', "ls; echo '===='"]],
  },
  "a block in fish's syntax": {
    fails: ['for i in (seq 1 30); pg_isready; and break; end', "Exit code 1\n(eval):1: parse error near `end'"],
    tells: ['set sha (git rev-parse HEAD); echo $sha', 'cd web; and npm test', 'while test -f lock; sleep 1; end'],
    spares: [
      'for i in $(seq 1 30); do pg_isready && break; done',
      "fish -c 'cd web; and npm test'",
      'echo end; echo and',
      "ruby <<'EOF'\nif a\nend\nEOF",
    ],
  },
  "a substitution in fish's syntax": {
    fails: ['set -l sha (git rev-parse HEAD)', 'Exit code 1\n(eval):1: no matches found: (git rev-parse HEAD)'],
    tells: ['gh run view --commit (git rev-parse HEAD)'],
    spares: ['set -x; (cd web && ls)'],
  },
  'a machine without timeout': {
    fails: ['timeout 60 go test ./...', 'Exit code 127\nzsh: command not found: timeout'],
    fixes: [['cd api && timeout 300 npm test | tail', 'cd api && npm test | tail']],
    tells: [
      'timeout 5 make',
      'timeout 60 npm run dev',
      'timeout 60 tail -f a.log',
      'timeout 60 make &',
      'timeout 30 ./bin/worker',
    ],
  },
  'python, where python3 has worked': {
    works: 'python3 --version',
    fails: ['python a.py', 'Exit code 127\nzsh: command not found: python'],
    fixes: [['python b.py -v', 'python3 b.py -v']],
  },
  'python, where nothing says that python3 is there': {
    fails: ['python a.py', 'Exit code 127\nzsh: command not found: python'],
    tells: ['python b.py'],
  },
  'a field that does not exist': {
    fails: ['gh pr view 1 --json state,merged', 'Exit code 1\nUnknown JSON field: "merged"'],
    fixes: [['gh pr view 2 --json title,merged,url', 'gh pr view 2 --json title,url']],
    tells: ['gh pr view 2 --json title,merged --jq .merged'],
  },
  'a file that is too large': {
    fails: [read('/work/shop/a.ts'), TOO_LARGE],
    fixes: [[read('/work/shop/a.ts'), read('/work/shop/a.ts', { limit: 200 })]],
    spares: [read('/work/shop/a.ts', { limit: 300 }), read('/work/shop/b.ts')],
  },
  'a parameter under the wrong name': {
    fails: [
      find({ name_path: 'Cart', depth: 1 }),
      'Error executing tool find_symbol: 1 validation error for applyArguments\nname_path_pattern\n  Field required',
    ],
    fixes: [[find({ name_path: 'Stock' }), find({ name_path_pattern: 'Stock' })]],
    tells: [find({ query: 'Stock' })],
    spares: [find({ name_path_pattern: 'Stock' })],
  },
  'a parameter in another case': {
    fails: [find({ max_depth: 1 }), 'missing required parameter: maxDepth'],
    fixes: [[find({ max_depth: 3 }), find({ maxDepth: 3 })]],
  },
  'a number that is sent as a string': {
    fails: [
      find({ name: 'Cart', depth: '2' }),
      'Invalid arguments for tool find: [{"expected":"number","received":"string","path":["depth"]}]',
    ],
    fixes: [[find({ name: 'Tax', depth: '5' }), find({ name: 'Tax', depth: 5 })]],
    spares: [find({ name: 'Tax', depth: 5 })],
  },
  "a package's extras under zsh": {
    fails: ['pip install -e .[dev]', 'Exit code 1\nzsh: no matches found: .[dev]'],
    fixes: [['pip install uvicorn[standard]', "pip install 'uvicorn[standard]'"]],
  },
  'a list that is sent as a string': {
    fails: [
      find({ name: 'Cart', kinds: '["class"]' }),
      'Invalid arguments for tool "find_symbol":\n✖ Invalid input: expected array, received string\n  → at kinds',
    ],
    fixes: [[find({ name: 'Tax', kinds: '["enum"]' }), find({ name: 'Tax', kinds: ['enum'] })]],
    spares: [find({ name: 'Tax', kinds: ['enum'] })],
  },
}

const parametersOf = (call) => call.parameters ?? { command: call }

test.each(Object.entries(MISTAKES))('one failure shows the cure of %s', async (_, mistake) => {
  const { fields, works = 'ls', fails, fixes = [], tells = [], spares = [] } = mistake
  const past = history(fields)
  past.works(works)
  past.fails(...fails)
  past.nextSession()
  past.works('ls')
  for (const [call, fixed] of fixes) expect.soft((await past.fix(call))?.parameters).toEqual(parametersOf(fixed))
  for (const call of tells) {
    const { riskLevel, fix } = await past.assess(call)
    expect.soft([riskLevel, fix], JSON.stringify(call)).toEqual(['MEDIUM', undefined])
  }
  for (const call of spares) expect.soft(await past.level(call), JSON.stringify(call)).toBe('LOW')
})

test('a slip that no fix may mend is paused all the same', async () => {
  const past = history()
  past.fails('rg -n "```rust" README.md', UNMATCHED)
  expect(await past.assess('git commit --no-verify -m "Run `make`"')).toMatchObject({
    pause: true,
    patterns: [{ remedy: expect.stringContaining('single quotes') }],
  })
})

test('a new session is told that its calls do not run in fish, also in another project', () => {
  const past = history()
  past.fails('cd web; and npm test', 'Exit code 127\n(eval):1: command not found: and')
  past.nextSession()
  expect(past.briefing('blog').text).toMatch(/fish's syntax.*`&&`/)
})

test('an option that shows more is left out only once that has worked twice', async () => {
  const past = history()
  const fixes = []
  for (const file of ['a.txt', 'b.txt']) {
    past.fails(`cat -A ${file}`, 'Exit code 1\ncat: illegal option -- A')
    past.works(`cat ${file}`, { output: 'text' })
    fixes.push((await past.fix('cat -A c.txt'))?.parameters.command)
  }
  expect(fixes).toEqual([undefined, 'cat c.txt'])
})

test("a filter's own error says nothing against the step before it", async () => {
  const past = history()
  past.fails("go test ./cart -v 2>&1 | grep '--- FAIL'", "Exit code 2\ngrep: unrecognized option `--- FAIL'")
  past.nextSession()
  expect(await past.level('go test ./cart -v 2>&1 | grep FAIL')).toBe('LOW')
})

test.each(['no failed jobs', 'all good, nothing failed'])('a script that says "%s" needs no cure', async (output) => {
  for (const script of ['./ci-status.sh', 'python tools/status.py']) {
    const past = history({ root: '/work/shop' })
    past.works(`${script} | tail -3`, { output })
    past.works(`${script} --all | tail -3`, { output: 'jobs: 12' })
    expect(past.lessons({ all: true })).toEqual(history().lessons({ all: true }))
  }
})

test('a number that worked without its quotes is not the number of the next call', async () => {
  const past = history()
  past.fails(find({ depth: '2' }), 'Invalid arguments for tool find: Expected number, received string\n  → at depth')
  past.works(find({ depth: 2 }))
  expect((await past.fix(find({ depth: '5' }))).parameters).toEqual({ depth: 5 })
})

test("a `--` is not put before the runner's own options", async () => {
  const past = history()
  past.fails('cargo test tax --nocapture', "Exit code 1\nerror: unexpected argument '--nocapture' found")
  past.works('cargo test tax -- --nocapture')
  expect((await past.fix('cargo test -p core --nocapture')).parameters.command).toBe(
    'cargo test -p core -- --nocapture',
  )
  const { fix, pause } = await past.assess('cargo test --nocapture -p core')
  expect([fix, pause]).toEqual([undefined, true])
})

test('the word after "required parameter" is its name only behind a colon or in quotes', async () => {
  const past = history()
  past.fails(find({ depth: 1 }), 'Missing required parameter in request: owner')
  expect(await past.level(find({ depth: 2, owner: 'shop' }))).toBe('LOW')
})

test.each(['Error: expected no failures in the import', 'error: connection to None failed', '=== FAILED ==='])(
  '"%s" is still the error',
  (line) => {
    const past = history()
    const id = past.fails('./import.sh', `Exit code 1\n${line}\nsee the log`)
    expect(past.stored.get(id).cause.message).toBe(line)
  },
)

test('a folder that does hold one of its own name is left alone', async () => {
  const past = history(WEB)
  past.works('ls')
  past.fails('cd web && npm test', NO_WEB)
  expect(await past.level('cd web && npm test', {}, { pathExists: () => true })).toBe('LOW')
})

test('a usage that a pipe left of an error does not end its lesson', async () => {
  const past = history()
  past.fails('cargo insta accept -p core', "Exit code 2\nerror: unexpected argument '-p' found")
  past.works('cargo insta accept -p core 2>&1 | tail -2', { output: "\nFor more information, try '--help'." })
  expect(await past.level('cargo insta accept -p web')).toBe('MEDIUM')
})

test('an option is wrong only under the subcommand that turned it down, whatever else the line runs', async () => {
  const past = history()
  const rules = 'az postgres server firewall-rule'
  past.fails(`${rules} list --name db`, 'Exit code 2\nERROR: unrecognized arguments: --name db')
  expect(await past.level(`${rules} list --name other`)).toBe('MEDIUM')
  expect(await past.level(`${rules} show --name office && ${rules} list`)).toBe('LOW')
})

test("the client's auto mode has to deny a call three times in a row", async () => {
  const past = history()
  const levels = []
  for (const _ of [1, 2, 3]) {
    past.fails('gh pr merge 1', 'Permission for this action was denied by the auto mode classifier. Reason: no review')
    levels.push(await past.level('gh pr merge 1'))
  }
  expect(levels).toEqual(['LOW', 'LOW', 'MEDIUM'])
})

test('a search of several places goes on without the one that is missing', async () => {
  const past = history()
  for (const _ of [1, 2]) {
    expect(await past.fix('rg -n tax src tests')).toBeUndefined()
    past.fails('rg -n cart src tests', 'Exit code 2\nrg: tests: No such file or directory (os error 2)')
  }
  past.fails('grep -n cart src lib/*.ts', 'Exit code 1\nzsh: no matches found: lib/*.ts')
  expect((await past.fix('grep -n tax src lib/*.ts'))?.parameters.command).toBe('grep -n tax src')
  expect((await past.fix('rg -n tax src tests e2e'))?.parameters.command).toBe('rg -n tax src e2e')
  for (const alone of ['rg -n tax tests', 'rg tax -g a.ts tests']) expect(await past.fix(alone)).toBeUndefined()
})

test('a line that needs hundreds of changes is paused without a corrected call', async () => {
  const past = history()
  past.fails('status=1', 'Exit code 1\n(eval):1: read-only variable: status')
  const { pause, fix } = await past.assess('status=1; '.repeat(500))
  expect([pause, fix]).toEqual([true, undefined])
})
