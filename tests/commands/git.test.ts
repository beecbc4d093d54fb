import { expect, test } from 'vitest'
import { gitOf } from '../../commands/git.js'
import { messageOf, PULL_REQUESTS } from '../../commands/messages.js'
import { folderOf } from '../../commands/places.js'
import { onlyViews } from '../../commands/programs.js'
import { last } from './read.js'

test.each([
  '-C sub',
  '--no-pager -C sub',
  '-P -c color.ui=never -C . -C sub',
  '--git-dir .git --work-tree=. --literal-pathspecs -C sub',
])('the verb is found behind `%s`', (globals) => {
  const command = last(`git ${globals} checkout -- a.ts`)
  expect(gitOf(command)).toMatchObject({ verb: 'checkout', operands: ['a.ts'] })
  expect(folderOf(command, '/shop')).toBe('/shop/sub')
  expect([onlyViews(command), onlyViews(last(`git ${globals} log`))]).toEqual([false, true])
})

test.each([
  ['git commit -am Title -m Body', 'Title\n\nBody'],
  ['git -C a commit --message=Title --trailer "By: me"', 'Title\n\nBy: me'],
  [`git commit -m "$(cat <<'EOF'\nTitle\n\nBody\nEOF\n)"`, 'Title\n\nBody'],
  ['git commit -F - <<EOF\nTitle\nEOF', 'Title'],
  ['echo Title | git commit -F-', 'Title'],
  ['git commit -F msg.txt', '', 'msg.txt'],
])('the message of `%s`', (line, text, ...files) =>
  expect(messageOf(last(line))).toEqual({ kind: 'commit', text, files }),
)

test.each(PULL_REQUESTS)('the message of %s', (_head, _texts, _files, example) =>
  expect(messageOf(last(example))).toEqual({ kind: 'pull-request', text: 'Title\n\nBody', files: [] }),
)

test.each(['git log -m', 'gh pr view 7', 'echo git commit -m x'])('`%s` has no message', (line) =>
  expect(messageOf(last(line))).toBeUndefined(),
)
