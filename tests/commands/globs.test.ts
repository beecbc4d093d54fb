import picomatch from 'picomatch'
import { expect, test } from 'vitest'
import { globCovers } from '../../commands/globs.js'

const GLOBS =
  '/a/*.js /a/**/*.js /a/**/?* **/a.js **/*.{js,md} /{a/b,c}/* /a/?.js /a/[ab].js /a/[!a].js /a/!(b|*.md) /a/@(b|c) ' +
  '/a/*a*.*s /a/.* **/b /*/b/** /a/$x+y*'
const PATHS = '/a/a.js /a/b.js /a/b/c.js /a/b/c/d.md /a/.env /a/x.md /c/d /a/$x+y.z a.js x/b/c /a/café.js'

test.each(GLOBS.split(' '))('%s covers what picomatch matches, and what lies below that', (glob) => {
  const matches = picomatch(glob, { dot: true, posix: true })
  for (const path of PATHS.split(' ')) {
    const folders = path.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'))
    expect(globCovers(glob, path), path).toBe(folders.some((folder) => folder && matches(folder)))
  }
})

test.each([`/${'*a'.repeat(30)}*b`, '/+(a|aa)b', `/${'**/a*/'.repeat(30)}b`, `/!(${'*a'.repeat(30)})b`, '/[z-a]'])(
  '%s is answered, where a regular expression would not end',
  (glob) => {
    expect(globCovers(glob, `/${'a'.repeat(250)}`)).toBe(false)
    expect(globCovers(glob, '/aaa'.repeat(500))).toBe(false)
  },
)
