import { expect, test } from 'vitest'
import { readCall } from '../../commands/call.js'
import { DEPLOYS, isDeploy } from '../../commands/deploys.js'
import { BYPASSING_WORDS, bypassOf, REMOVES_HOOKS, skipsGitHooks } from '../../commands/effects/bypasses.js'
import { WIPES_DATABASE } from '../../commands/effects/databases.js'
import { DESTROYS_INFRASTRUCTURE } from '../../commands/effects/infrastructure.js'
import { installs, installsGlobally } from '../../commands/effects/installs.js'
import { RASH, risksOf } from '../../commands/effects/risks.js'
import { FILE_EXAMPLES } from '../../commands/file-programs.js'
import { bash, commandsIn, last, lines } from './read.js'

test.each(FILE_EXAMPLES)('the files of `%s`', (example) => {
  const { accesses } = readCall(bash(example))
  for (const [kind, name] of Object.entries({ read: 'in', write: 'out', remove: 'old' })) {
    const expected = example.split(/[ =]/).filter((word) => word[0] !== '-' && word.split('-').includes(name))
    const paths = accesses.filter((access) => access.kind === kind).map(({ path }) => path.split('/')[3])
    expect([...new Set(paths)]).toEqual(expected)
  }
})

test.each(DEPLOYS)('%s deploys, as in `%s`', (_, example) => expect(isDeploy(last(example))).toBe(true))

test.each(BYPASSING_WORDS)('%s: %s, as in `%s`', (kind, _, example) => expect(bypassOf(last(example))).toBe(kind))

test.each(
  Object.entries({ sql: WIPES_DATABASE, infrastructure: DESTROYS_INFRASTRUCTURE, rash: RASH }).flatMap(([risk, rows]) =>
    rows.map(([, example]) => [example, risk]),
  ),
)('`%s` is a risk: %s', (example, risk) => expect(risksOf(bash(example))).toContain(risk))

test.each([
  ...REMOVES_HOOKS.map(([, example]) => example),
  ...lines(`git commit --no-verify -m x
    git commit --no-veri -m x
    git commit -anm x
    git --no-pager push --no-verify
    git -c core.hooksPath=/dev/null commit -m x
    git --config-env core.hookspath=NONE commit -m x
    GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/x git commit -m x
    git config core.hooksPath /dev/null
    git config --unset core.hooksPath
    HUSKY=0 git commit -m x
    env SKIP=ruff git commit -m x
    export LEFTHOOK=0; git push
    HUSKY=0 bash -c 'git commit -m x'
    chmod -x .husky/pre-commit`),
])('`%s` skips hooks', (line) => expect(commandsIn(line).some(skipsGitHooks)).toBe(true))

test.each(
  lines(`git commit -m -n
    git commit -m "no --no-verify"
    git commit --no-verbose
    git push -n
    git log --grep --no-verify
    git config core.hooksPath
    git config core.hooksPath .githooks
    chmod +x .husky/pre-commit
    HUSKY=1 git commit -m x
    SKIP=slow pytest`),
)('`%s` skips none', (line) => expect(commandsIn(line).some(skipsGitHooks)).toBe(false))

test.each(
  lines(`npm ci
    uv run pytest -q
    git checkout main
    git push -u origin topic
    git commit -m "drop table support"
    gh pr diff 7 --name-only
    docker compose -f dev.yml up -d
    grep -rn --include='*.ts' force src 2>/dev/null`),
)('`%s` is no risk', (line) => expect(risksOf(bash(line))).toEqual([]))

test.each([
  ['npm ci', true, false],
  ['npm i -g tsx', true, true],
  ['python -m pip install httpx', true, true],
  ['git add a', false, false],
  ['grep install a', false, false],
])('`%s` installs: %s, globally: %s', (line, ...expected) =>
  expect([installs(last(line)), installsGlobally(last(line))]).toEqual(expected),
)
