import type { Git } from './git.js'

/** A run of added lines. `line` is the number of the first. */
export interface Addition {
  file: string
  line: number
  text: string
}

const DIFF = ['diff-index', '-M', '--no-ext-diff', '--no-textconv', '--ignore-submodules', '--diff-filter=d']
const PLAIN_PATCH = ['--text', '--unified=0', '--src-prefix=a/', '--dst-prefix=b/']

/** Git quotes a name that holds a tab, a quote or a line break. */
const unquoted = (name: string): string =>
  name.startsWith('"')
    ? name.slice(1, -1).replace(/\\(.)/g, (_, sign) => ({ t: '\t', n: '\n' })[sign as string] ?? sign)
    : name

function additionsIn(patch: string): Addition[] {
  return patch.split(/(?:^|\n)diff --git /).flatMap((section) => {
    const [header = '', ...hunks] = section.split('\n@@ ')
    const file = unquoted(/\n\+\+\+ (.*?)\t?$/.exec(header)?.[1] ?? '').slice('b/'.length)
    return hunks.map((hunk) => {
      const lines = hunk.split('\n').filter((line) => line.startsWith('+'))
      return { file, line: Number(/\+(\d+)/.exec(hunk)?.[1]), text: lines.map((line) => line.slice(1)).join('\n') }
    })
  })
}

/** What the index, or else the working tree, adds to the last commit. Before the first commit, that is everything. */
export function linesAdded(git: Git, by: 'index' | 'tree'): Addition[] {
  const base = git('rev-parse', '--verify', '--quiet', 'HEAD') ?? git('hash-object', '-t', 'tree', '--stdin') ?? ''
  const patch = git(...DIFF, ...(by === 'index' ? ['--cached'] : []), ...PLAIN_PATCH, base.trim(), '--')
  if (patch === undefined) throw new Error('git could not list the changes')
  return additionsIn(patch)
}
