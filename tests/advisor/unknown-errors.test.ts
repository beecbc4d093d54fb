import { expect, test } from 'vitest'
import { DAY, edit, history, read } from './history.js'

const NAMES = ['cart', 'stock', 'ledger', 'invoice']

/** The mistake is made on `times` days, in other words each time and mended if there is a way; then once more. */
async function after(times, { call, error, fix, fields = {} }) {
  const past = history(fields)
  for (const name of NAMES.slice(0, times)) {
    past.fails(call(name), error.replaceAll('NAME', name))
    if (fix) past.works(fix(name))
    past.works(edit(`/work/shop/${name}.js`))
    past.nextSession()
    past.wait(DAY)
  }
  return { past, ...(await past.assess(call(NAMES[times]))) }
}

const AFTER_ONE = {
  'an option that the call lacks': {
    call: (name) => `gh pr view fix/${name}`,
    error: 'GraphQL: Projects (classic) cannot be queried.',
    fix: (name) => `gh pr view fix/${name} --json title`,
    says: '`gh pr view` with no options',
    spares: 'gh pr view 9 --json state',
  },
  'an empty argument that the call lacks': {
    call: (name) => `sed -i 's/a/b/' src/${name}.ts`,
    error: 'sed: 1: "src/NAME.ts": unterminated substitute pattern',
    fix: (name) => `sed -i '' 's/a/b/' src/${name}.ts`,
    says: '`sed` with just `-i`',
    spares: "sed -n '1,9p' src/a.ts",
  },
  'more operands than a command takes': {
    call: (name) => `gh pr diff 3 -- src/${name}.ts`,
    error: 'accepts at most 1 arg(s), received 2',
    says: '`gh pr diff` with just `--`',
    spares: 'gh pr diff 4',
  },
  "the opening words that someone's hook names": {
    call: (name) => `mise run ${name}`,
    error: 'PreToolUse:Bash hook error: [guard.sh]: Do not use mise run: give the task directly',
    says: '`mise run`',
    spares: 'mise cart',
  },
  'one letter of bundled options': {
    call: (name) => `grep -${name === 'cart' ? 'oP' : 'rnP'} 'v\\d+' ${name}.txt`,
    error: 'grep: invalid option -- P',
    fix: (name) => `grep -oE 'v[0-9]+' ${name}.txt`,
    says: '`grep -P`',
    spares: 'grep -rno x .',
  },
  'a variable that the shell reserves': {
    call: (name) => `status=$(gh run view ${name} --json status); echo $status`,
    error: '(eval):1: read-only variable: status',
    says: 'an assignment to status',
    spares: 'echo "status=1"; gh run view 5 --json status',
  },
  'a word that the shell takes for a program': {
    call: (name) => `cat ${name}.txt; echo ===; cat b.txt`,
    error: '(eval):1: == not found',
    says: 'an unquoted word that starts with =',
    spares: 'echo "==="; [[ a == b ]]',
  },
  'one item of a list, in a check': {
    call: (name) => `gh pr checks 3 --json name,status --repo a/${name} && git fetch`,
    error: 'Unknown JSON field: "status"\nAvailable fields:',
    fix: (name) => `gh pr checks 3 --json name,state --repo a/${name}`,
    says: '`gh pr checks --json` with `status`',
    spares: `gh pr checks 4 --json name --jq '"status"'`,
  },
  'a word that the error names without quotes': {
    call: (name) => `sqlite3 app.db "select ${name} from users"`,
    error: 'Error: in prepare, no such table: users',
    fix: (name) => `sqlite3 app.db "select ${name} from user"`,
    says: '`sqlite3` with `users`',
    spares: 'sqlite3 app.db "select 1 from orders"',
  },
  'a stub that stands where a program should': {
    call: (name) => `python3 ${name}.py`,
    error: 'Python was not found; run without arguments to install from the Microsoft Store',
    fix: (name) => `python ${name}.py`,
    says: '`python3`',
    spares: 'python a.py',
  },
  'a module that another launcher has': {
    call: (name) => `python3 -m pytest tests/${name}.py`,
    error: '/usr/bin/python3: No module named pytest',
    fix: (name) => `uv run pytest tests/${name}.py`,
    says: 'pytest',
    spares: 'python3 a.py',
  },
  'a cd from the wrong folder': {
    call: (name) => `cd web && npm run ${name}`,
    error: '(eval):cd:1: no such file or directory: web',
    fix: (name) => `npm run ${name}`,
    says: '`web`',
    spares: 'npm run dev',
  },
}

const AFTER_TWO = {
  'a program that fails under every subcommand': {
    call: (name) => ({ cart: 'gh pr create --fill', stock: 'gh issue close 3' })[name] ?? 'gh release create v1',
    error: 'To get started with GitHub CLI, please run:  gh auth login',
    says: 'of `gh` failed',
    spares: 'git fetch',
  },
  'a subcommand that no longer works': {
    call: (name) => `gh pr edit 3 --${name === 'cart' ? 'title' : 'body'} ${name}`,
    error: 'GraphQL: Projects (classic) is being deprecated.',
    says: '`gh pr edit`',
    spares: 'gh pr list',
  },
  'a wrapper': {
    call: (name) => `sudo ${name}-tool restart`,
    error: 'sudo: a terminal is required to read the password',
    says: '`sudo`',
    spares: 'cart-tool status',
  },
  "a program that someone's hook blocks": {
    call: (name) => `npm run ${name}`,
    error: 'PreToolUse:Bash hook error: [guard.sh]: Use pnpm instead of npm',
    says: '`npm` were blocked',
    spares: 'pnpm run cart',
  },
  'a check that is run outside its module': {
    call: (name) => `go ${{ cart: 'build', stock: 'vet' }[name] ?? 'test'} ./...`,
    error: 'go: go.mod file not found in current directory or any parent directory',
    fix: (name) => `cd src && go ${name === 'cart' ? 'build' : 'vet'} ./...`,
    says: 'outside `src`',
    spares: 'cd src && go test ./...',
  },
  'a variable that the call lacks': {
    call: (name) => `./gradlew ${name}`,
    error: 'The operation could not be completed. Unable to locate a Java Runtime.',
    fix: (name) => `JAVA_HOME=/opt/jdk ./gradlew ${name}`,
    says: '`gradlew`',
    spares: 'JAVA_HOME=/opt/jdk ./gradlew clean',
  },
  'an argument of cd': {
    call: (name) => `cd /d D:/shop && dotnet run ${name}`,
    error: '/usr/bin/bash: line 1: cd: too many arguments',
    fix: (name) => `cd /d/shop && dotnet run ${name}`,
    says: '`cd` with `/d`',
    spares: 'cd /d/shop && ls',
  },
  'a kind of file': {
    call: (name) => read(`/work/shop/${name}.pdf`),
    error: 'pdftoppm is not installed.',
    says: '*.pdf',
    spares: read('/work/shop/a.ts'),
  },
}

const AFTER_THREE = {
  'the step that a later line of the output names': {
    call: (name) => `git commit -am "${name}" && git push origin main ${name}`,
    error: "remote: error: GH006: Protected branch update failed.\nerror: failed to push some refs to 'origin'",
    says: '`git push`',
    spares: 'git commit -am x',
  },
}

for (const [times, cases] of [AFTER_ONE, AFTER_TWO, AFTER_THREE].entries()) {
  test.each(Object.entries(cases))(`after ${times + 1} of them, it blames %s`, async (_, mistake) => {
    const { past, riskLevel, patterns } = await after(times + 1, mistake)
    expect(riskLevel).toBe('MEDIUM')
    expect(patterns[0].description).toContain(mistake.says)
    if (mistake.fix) expect(NAMES.slice(0, 2).map(mistake.fix)).toContain(patterns.find(({ remedy }) => remedy)?.remedy)
    expect(await past.level(mistake.spares)).toBe('LOW')

    past.works(mistake.call('refund'))
    past.works(mistake.call('ledger'))
    past.works(mistake.call('stock'))
    expect(await past.level(mistake.call('parcel'))).toBe('LOW')
  })
}

test('a rule about one branch holds on that branch alone', async () => {
  const { past, patterns } = await after(1, {
    call: (name) => `git commit -m "${name}"`,
    error: 'PreToolUse:Bash hook error: [guard.sh]: Direct commits to main are not allowed',
    fix: (name) => `git checkout -b ${name} && git commit -m "${name}"`,
    fields: { branch: 'main' },
  })
  expect(patterns[0].description).toContain('`git commit` on branch `main`')
  expect(patterns[0].remedy).toBe('git checkout -b cart && git commit -m "cart"')
  expect(await past.level('git commit -m x', { branch: 'cart' })).toBe('LOW')
  expect(await past.level('git switch -c new && git commit -m x')).toBe('LOW')
})

test("a hook that asks for another subagent objects to the first one's type", async () => {
  const agent = (subagent_type, prompt) => ({ tool: 'Agent', parameters: { subagent_type, prompt } })
  const past = history()
  past.fails(agent('Explore', 'Find the cart'), 'PreToolUse:Agent hook error: [guard.sh]: use the scout agent')
  past.works(agent('scout', 'Find the cart'))
  expect((await past.fix(agent('Explore', 'Find the stock'))).parameters.subagent_type).toBe('scout')
  expect(await past.level(agent('Plan', 'Find the stock'))).toBe('LOW')
})

test('a tool may have the name of a property of every object', async () => {
  const past = history()
  past.fails({ tool: 'constructor', parameters: {} }, 'spawn rg ENOENT')
  past.works('git fetch')
  expect(past.lessons({ all: true }).map(({ part }) => part.value)).toContain('constructor')
})
