import { expect, test } from 'vitest'
import { DAY, edit, history } from '../advisor/history.js'

const COMMIT = { tool: 'Bash', parameters: { command: 'git commit -am x' }, output: '[main 1a2b3c4] x' }
const CREATE = (h) => h.works({ tool: 'Write', parameters: { file_path: '/work/shop/new.js' } }, { created: true })

/** The files whose edits are rolled back after these calls. */
function undoneAfter(calls, h = history()) {
  for (const file of ['a.js', 'src/b.js']) h.works(edit(`/work/shop/${file}`))
  for (const call of calls) typeof call === 'function' ? call(h) : h.works(call, { output: call.output })
  return [...h.stored.values()]
    .filter(({ outcome }) => outcome === 'ROLLED_BACK')
    .map(({ context }) => context.file_path.slice('/work/shop/'.length))
}

test.each([
  [['git checkout -- a.js'], ['a.js']],
  [['git checkout HEAD a.js'], ['a.js']],
  [['git checkout .'], ['a.js', 'src/b.js']],
  [['cd src && git restore .'], ['src/b.js']],
  [['git -C src restore b.js'], ['src/b.js']],
  [['git --no-pager -C src checkout -- b.js'], ['src/b.js']],
  [['git -c color.ui=never -C . -C src restore --source HEAD b.js'], ['src/b.js']],
  [['mise exec -- git checkout -- a.js'], ['a.js']],
  [['git reset --hard'], ['a.js', 'src/b.js']],
  [['git checkout -f'], ['a.js', 'src/b.js']],
  [['git checkout --force topic'], ['a.js', 'src/b.js']],
  [['git switch --discard-changes main'], ['a.js', 'src/b.js']],
  [['git checkout -f src'], ['src/b.js']],
  [[{ tool: 'PowerShell', parameters: { command: 'sl src; git restore .\\b.js' } }], ['src/b.js']],
  [
    [CREATE, edit('/work/shop/new.js'), 'git reset --hard'],
    ['a.js', 'src/b.js'],
  ],
  [
    [CREATE, 'git add -u', 'git checkout -f'],
    ['a.js', 'src/b.js'],
  ],
  [
    [CREATE, 'git add .', 'git reset --hard'],
    ['a.js', 'src/b.js', 'new.js'],
  ],
  [['git checkout topic', 'git switch main', 'git rm -f a.js'], []],
  [['git add a.js', 'git checkout .'], ['src/b.js']],
  [['git add a.js && git commit -m x', 'git reset --hard'], ['src/b.js']],
  [
    [COMMIT, 'git revert --no-edit HEAD'],
    ['a.js', 'src/b.js'],
  ],
  [
    [COMMIT, 'git commit --allow-empty -m y', 'git revert 1a2b3c4'],
    ['a.js', 'src/b.js'],
  ],
  [
    [COMMIT, 'git reset --hard HEAD~1'],
    ['a.js', 'src/b.js'],
  ],
  [[edit('/work/shop/a.js', 'b', 'a')], ['a.js']],
  [[edit('/work/shop/a.js', 'b', 'c')], []],
  [['git checkout main', 'git checkout -b a.js', 'git restore --staged .', 'git reset HEAD~1'], []],
  [[COMMIT, 'git checkout .', 'git revert 9f9f9f9'], []],
  [['git stash', 'git reset --hard'], []],
  [['echo "git reset --hard"', 'ssh build git reset --hard', 'git -C /work/other reset --hard'], []],
  [[(h) => h.refused('git reset --hard')], []],
  [[(h) => h.wait(2 * DAY), 'git reset --hard'], []],
])('%j undoes %j', (calls, files) => {
  expect(undoneAfter(calls)).toEqual(files)
})

test('a caller that names no folder is understood too', () => {
  expect(undoneAfter(['git restore src/b.js'], history({ cwd: undefined }))).toEqual(['src/b.js'])
})
