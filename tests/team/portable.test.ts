import { expect, test } from 'vitest'
import { portable } from '../../team/portable.js'

const ana = { home: '/home/ana', login: 'ana' }
const root = '/home/ana/shop'
const share = (fields, person = ana) =>
  portable({ tool: 'Bash', parameters: {}, outcome: 'FAILURE', root, cwd: root, ...fields }, person)

test.each([
  [`cat ${root}/src/a.ts`, 'cat src/a.ts'],
  [`ls ${root}`, 'ls .'],
  [`cat "${root}/src/a b.ts"`, 'cat "src/a b.ts"'],
  ['cat ~/shop/a.ts $HOME/shop/b.ts', 'cat a.ts b.ts'],
  [`cd ${root}/web && cat ${root}/a.ts ${root}/web/b.ts`, 'cd web && cat ../a.ts b.ts'],
  [`git -C ${root}/web add ${root}/web/b.ts`, 'git -C web add b.ts'],
  [`cd /tmp && cp ${root}/a.ts .`, 'cd /tmp && cp $REPO/a.ts .'],
  [`${root}/build.sh --out=${root}/dist`, './build.sh --out=dist'],
  [`cat ${root}/.claude/worktrees/idea/a.ts`, 'cat a.ts'],
  [`diff ${root}-old/a.ts /Users/ben/a.ts`, 'diff ~/shop-old/a.ts ~/a.ts'],
  ['ssh ana@host ls /tmp/pytest-of-ana banana', 'ssh USER@host ls /tmp/pytest-of-USER banana'],
  ['cat src/home/page.ts', 'cat src/home/page.ts'],
])('%s leaves as %s', (command, shared) => {
  expect(share({ parameters: { command } }).parameters).toEqual({ command: shared })
})

test("a PowerShell line's paths follow its own changes of folder", () => {
  const parameters = { command: `Set-Location ${root}/web; gc ${root}/a.ts` }
  expect(share({ tool: 'PowerShell', parameters }).parameters).toEqual({ command: 'Set-Location web; gc ../a.ts' })
})

test('a folder and an output are written from the top of the repository', () => {
  const output = `at file://${root}/web/a.js:3:1\nsee /home/ana/.npm/_logs/1.log`
  expect(share({ cwd: `${root}/web`, parameters: { command: `node ${root}/web/a.js` }, output })).toMatchObject({
    cwd: 'web',
    parameters: { command: 'node a.js' },
    output: 'at web/a.js:3:1\nsee ~/.npm/_logs/1.log',
  })
})

test('Windows paths', () => {
  const top = 'C:\\Users\\Ana\\shop'
  const read = { tool: 'Read', root: top, cwd: `${top}\\web`, parameters: { file_path: 'src\\a.ts' } }
  expect(share({ ...read, output: `${top}\\web\\src\\a.ts, C:\\Users\\Ana\\x` })).toMatchObject({
    parameters: { file_path: 'web/src/a.ts' },
    output: 'web/src/a.ts, ~\\x',
  })
})

test('a login that is an everyday word stays in commands', () => {
  const call = { root: '/home/dev/shop', cwd: '/home/dev/shop', parameters: { command: 'npm run dev' } }
  expect(share(call, { home: '/home/dev', login: 'dev' }).parameters.command).toBe('npm run dev')
})

test('what an edit wrote and what a success printed stay behind', () => {
  const parameters = { file_path: `${root}/a.ts`, content: 'const margin = 0.4' }
  expect(share({ tool: 'Write', parameters, outcome: 'SUCCESS', output: 'margin' })).toEqual({
    cwd: '.',
    tool: 'Write',
    parameters: { file_path: 'a.ts' },
  })
})

test.each([
  ['main', 'git commit -m a', '', 'main'],
  ['release', 'git push', 'release is protected', 'release'],
  ['secret-plan', 'git push', 'rejected', undefined],
  ['main', 'npm start', '', undefined],
])('the branch %s of `%s` leaves only if a lesson may be about it', (branch, command, output, shared) => {
  expect(share({ branch, parameters: { command }, output }).branch).toBe(shared)
})
