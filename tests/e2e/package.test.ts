import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { toldOf, WRONG_FLAG } from '../support/calls.js'
import { PACKAGE, run, sandbox } from '../support/sandbox.js'

/** npm keeps the real environment, for its cache and its registry. Installing runs none of advisor. */
async function npm(args, cwd) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))|^NODE_ENV$/.test(name)),
  )
  const { code, stdout, stderr } = await run('npm', [...args, '--no-audit', '--no-fund'], { cwd, env })
  expect(code, stderr).toBe(0)
  return stdout
}

/** A git URL of the package's files as they stand, committed or not. */
function snapshot(box) {
  const repository = join(box.root, 'advisor.git')
  box.git('init', '-q', '--bare', repository)
  const git = (...args) => box.git('-C', PACKAGE, '--git-dir', repository, '--work-tree', PACKAGE, ...args)
  git('add', '--all')
  git('commit', '-qm', 'Snapshot')
  return pathToFileURL(repository).href
}

async function runsTheLoop(box, bin, installedAt) {
  const advisor = (...args) => run(bin, args, { cwd: box.project, env: box.env })
  expect((await advisor('init', '--yes', '--agent', 'claude')).stdout).toContain('Self-test passed')
  expect(readFileSync(box.paths.launcher, 'utf8')).toContain(`package='${installedAt}'`)
  const use = { tool_name: 'Bash', tool_input: { command: WRONG_FLAG.command }, tool_use_id: 'first' }
  await box.hook('PostToolUseFailure', { ...use, session_id: 'earlier', error: `Exit code 1\n${WRONG_FLAG.error}` })
  expect(toldOf(await box.before(WRONG_FLAG.command))).toContain(WRONG_FLAG.error)
  await box.indexed()
  expect(JSON.parse((await advisor('search', 'pull request changes', '--json')).stdout)).toMatchObject({
    mode: 'hybrid',
    results: [{ id: 'first' }],
  })
  // OpenCode's import needs a library that is not bundled.
  const database = join(PACKAGE, 'tests/fixtures/payloads/opencode/opencode.db')
  expect(JSON.parse((await advisor('import', database, '--json')).stdout).added).toBeGreaterThan(5)
}

const CONSUMER = `import { type Assessment, SessionObserver } from 'advisor'
const observer = new SessionObserver({ sessionId: 'typed' })
interface Shell { command: string }
const parameters: Shell = { command: '${WRONG_FLAG.command}' }
const { riskLevel }: Assessment = await observer.analyzeRisk('Bash', parameters)
// @ts-expect-error The levels are typed.
const wrong: 'SEVERE' = riskLevel
console.log(wrong)
`

test('packed in a fresh clone and installed globally, it runs the loop', async () => {
  const box = sandbox({ embeddings: true })
  const [clone, prefix] = [join(box.root, 'clone'), join(box.root, 'global')]
  box.git('clone', '-q', snapshot(box), clone)
  const [{ filename }] = JSON.parse(await npm(['pack', '--json'], clone))
  mkdirSync(prefix)
  await npm(['install', '--global', '--prefix', prefix, `./${filename}`], clone)
  await runsTheLoop(box, join(prefix, 'bin/advisor'), join(prefix, 'lib/node_modules/advisor'))
})

test('installed in a project from a git URL, it runs the loop, and its library is typed', async () => {
  const box = sandbox({ embeddings: true })
  box.write('package.json', { type: 'module' })
  await npm(['install', `git+${snapshot(box)}`], box.project)
  await runsTheLoop(box, join(box.project, 'node_modules/.bin/advisor'), join(box.project, 'node_modules/advisor'))

  box.write('consumer.ts', CONSUMER)
  const options = { cwd: box.project, env: box.env }
  const tsc = join(PACKAGE, 'node_modules/.bin/tsc')
  expect(
    await run(tsc, ['--strict', '--module', 'nodenext', '--target', 'es2022', 'consumer.ts'], options),
  ).toMatchObject({ code: 0, stdout: '' })
  expect((await run(process.execPath, ['consumer.js'], options)).stdout).toBe('MEDIUM\n')
})
