import { expect, test } from 'vitest'
import { projectName } from '../../toolcall/project-name.js'

test.each([
  ['/home/dev/shop/.git', [], 'shop'],
  ['/srv/shop.git', [], 'shop'],
  ['C:\\work\\shop\\.git', [], 'shop'],
  ['github.com/acme/shop', ['github.com/acme/shop', 'github.com/acme/blog'], 'shop'],
  ['github.com/acme/shop', ['/home/dev/shop/.git'], 'acme/shop'],
  ['/home/dev/shop/.git', ['/home/dev/shop'], '/home/dev/shop/.git'],
  ['/', [], '/'],
])('%s among %j is %s', (id, others, name) => {
  expect(projectName(id, others)).toBe(name)
})
