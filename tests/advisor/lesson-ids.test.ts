import { expect, test } from 'vitest'
import { allLessons } from '../../advisor/index.js'
import { partSchema } from '../../toolcall/lesson.js'
import { edit, history, read } from './history.js'

const VAGUE = 'E4012 the widget is out of sorts'

/** Mutes and flags in users' journals name these ids. They come from release 0.1.0, and must never be edited. */
const RELEASED = [
  ['call', '5c75cfff', (h) => h.fails({ tool: 'mcp__ops__ping', parameters: { region: 'eu' } }, VAGUE)],
  ['step', '4071c696', (h) => h.fails('cd api && FAST=1 frob sync a', VAGUE)],
  ['program', '85b444b7', (h) => h.fails('python a.py', 'bash: python: command not found')],
  ['program', 'edbe88bb', (h) => h.fails('ssh build "jq . a"', 'bash: jq: command not found')],
  ['command', 'c002c343', (h) => h.fails('npm run docs', 'npm error Missing script: "docs"')],
  ['option', 'b5809a17', (h) => h.fails('gh pr diff 7 --stat', 'unknown flag: --stat')],
  ['argument', '9f618d80', (h) => h.fails('docker compose logs api', 'no such service: api')],
  ['path', 'ae9b311f', (h) => h.fails(read('/work/shop/notes.md'), 'File does not exist.')],
  [
    'folder',
    '2cf0e868',
    (h) => h.fails('git add dist/a.js', 'The following paths are ignored by one of your .gitignore files:\ndist'),
  ],
  ['glob', '17bc6650', (h) => h.fails('grep -r x --include=*.ts .', 'zsh: no matches found: --include=*.ts')],
  ['module', '02cfb90f', (h) => h.fails('python3 -c "import yaml"', "ModuleNotFoundError: No module named 'yaml'")],
  [
    'term',
    'b5cc0e58',
    (h) => h.fails('sqlite3 app.db "select 1 from users"', 'Error: in prepare, no such table: users'),
  ],
  ['syntax', '333d73a9', (h) => h.fails('status=1', '(eval):1: read-only variable: status')],
  ['form', '136cf247', (h) => [h.fails('gh pr view 1', VAGUE), h.works('gh pr view 1 --json title')]],
  [
    'setting',
    'c8dd316e',
    (h) => ['go build', 'go vet'].map((c) => h.fails(c, 'go: go.mod file not found in current directory')),
  ],
  [
    'branch',
    '1bee840f',
    (h) => h.fails('git commit -m x', 'PreToolUse:Bash hook error: Direct commits to main are not allowed'),
  ],
  [
    'revision',
    '8f6893fa',
    (h) => h.fails('git checkout master', "error: pathspec 'master' did not match any file(s) known to git"),
  ],
  [
    'host',
    '7fc2a2a6',
    (h) =>
      h.fails(
        { tool: 'WebFetch', parameters: { url: 'https://shy.example/a' } },
        'Request failed with status code 403',
      ),
  ],
  ['tool', '9ce22fdd', (h) => h.fails({ tool: 'Grep', parameters: { pattern: 'a' } }, 'spawn rg ENOENT')],
  [
    'parameter',
    '7a2117ee',
    (h) => h.fails({ tool: 'Agent', parameters: { subagent_type: 'auditor' } }, "Agent type 'auditor' not found."),
  ],
  ['read', '16950678', (h) => h.fails(read('/work/shop/src'), 'EISDIR: illegal operation on a directory, read')],
  ['edit', '387bfb12', (h) => h.refused(edit('/work/shop/schema.ts'), "don't edit this, it is generated")],
  ['rollback', '30f1fda7', (h) => h.report(edit('/work/shop/a.ts'), 'ROLLED_BACK', '')],
  ['error', '62dc4c25', (h) => h.fails('git commit -m x', 'error: the signing agent is locked')],
  [
    'gate',
    'e3be941f',
    (h) => h.fails('git push -f', 'advisor gate destructive: [force-push] It rewrites shared history.'),
  ],
  ['option', '0bf54ee7', (h) => h.fails('gh pr diff 7 --stat', 'unknown flag: --stat', { origin: 'ana' })],
  ['launch', 'da35ebcd', (h) => h.fails('pip install a', 'error: externally-managed-environment')],
  [
    'opening',
    '5d5206f0',
    (h) =>
      ['a', 'b'].map((name) =>
        h.fails(
          { tool: 'Write', parameters: { file_path: `/work/shop/notes/${name}.md`, content: name } },
          'PreToolUse:Write hook error: It must start with YAML frontmatter',
        ),
      ),
  ],
  ['step', '3d99d4da', (h) => h.fails(`frob sync ${'abc '.repeat(60)}`, VAGUE)],
  // These kinds came with release 0.2.0 or later.
  ['job', '3a062723', (h) => [h.fails('frob sync', "KeyError: 'FROB_MODE'"), h.works('FROB_MODE=a frob sync')]],
  ['operands', '120c46a4', (h) => h.fails('cargo test -p a b c', "error: unexpected argument 'c' found")],
  ['style', '352d5395', (h) => h.fails('make | tail', 'PreToolUse:Bash hook error: Do not pipe output')],
]

test.each(RELEASED)('a lesson about a %s is still %s', (type, id, teach) => {
  const past = history({ branch: 'main' })
  teach(past)
  expect(allLessons(past.learned).map((lesson) => [lesson.part.type, lesson.id])).toContainEqual([type, id])
})

test('every kind of part has its id pinned', () => {
  expect(new Set(RELEASED.map(([type]) => type))).toEqual(new Set(partSchema.shape.type.options))
})

test.each([
  ['87a13b48', 'git --no-pager -C sub log --fast', 'error: unknown option `fast`'],
  ['7ccddbea', 'git --no-pager -C sub lgo', "git: 'lgo' is not a git command."],
  ['9fcdf1ec', 'git --no-pager -C sub push origin main'],
  ['f3af7e0e', 'git -C a -C b push'],
  ['5f9caa93', 'git -c a=b -C b push'],
])('a mute of %s, whose key is spelt otherwise now, still silences `%s`', async (id, command, error) => {
  const past = history()
  if (error) past.fails(command, error)
  else past.refused(command, 'never push')
  const before = await past.pattern(command)
  past.take({ type: 'feedback', data: { action: 'mute', target: id } })
  expect(before.id).not.toBe(id)
  expect(await past.level(command)).toBe('LOW')
})
