// The gates' answer to tools other than a plain shell, from each client's own payload. No call is ever run.
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { canRewrite, writeReply } from '../../agents/index.js'
import { scratch } from '../gates/scratch.js'
import { answersIn } from '../hook/in-process.js'
import { eventOf, payload } from './payloads.js'

const shop = scratch()
afterAll(shop.remove)
shop.write('.env', 'KEY=1')
shop.write('src/app.js', 'edited\n')

const named = (tool_name, tool_input) => ({ tool_name, tool_input })
const CLIENTS = {
  claude: ['claude-code', 'PreToolUse.bash', named],
  codex: ['codex', 'shell-ok.pre', named],
  gemini: ['gemini', 'shell-ok.pre', named],
  cursor: ['cursor', 'shell-ok.pre', named],
  copilot: ['copilot', 'shell-ok.pre', (toolName, toolArgs) => ({ toolName, toolArgs })],
  opencode: ['opencode', 'shell-ok.pre', (tool, args) => ({ tool, args })],
}

function sent(agent, tool, input, cwd = shop.root) {
  const [folder, name, fieldsFor] = CLIENTS[agent]
  return { ...payload(folder, name), cwd, ...fieldsFor(tool, input) }
}

/** The rule that stops the call, or `pass`. */
async function ruleFor(...call) {
  const { stdout } = await answersIn(shop)(sent(...call))
  return /\[([a-z-]+)\]/.exec(stdout)?.[1] ?? (/deny|"ask"/.test(stdout) ? stdout : 'pass')
}

const RESET = 'git reset --hard'
const HOOKS = '.cursor/hooks.json'
shop.write(HOOKS, { version: 1, hooks: { preToolUse: [{ command: 'advisor hook' }] } })
shop.git('add', HOOKS)
shop.git('commit', '-qm', 'Add the hooks')
const PATCH = `*** Begin Patch\n*** Update File: src/app.js\n-a\n+b\n*** Delete File: ${HOOKS}\n*** End Patch`
const grep = (glob) => ({ pattern: 'KEY', glob, output_mode: 'content' })

it.each([
  ['copilot', 'powershell', { command: RESET, description: 'Undo', mode: 'sync', initial_wait: 30 }, 'reset-hard'],
  ['copilot', 'write_bash', { shellId: '0', input: `${RESET}{enter}`, delay: 1 }, 'reset-hard'],
  ['copilot', 'write_powershell', { shellId: '0', input: 'ri .git -r -fo' }, 'remove-root'],
  ['copilot', 'write_bash', { shellId: '0', input: 'y{enter}' }, 'pass'],
  ['claude', 'Grep', grep('*.js,.env'), 'credentials'],
  ['claude', 'Grep', grep('*.js .env'), 'credentials'],
  ['claude', 'Grep', grep('{a.js,.env}'), 'credentials'],
  ['claude', 'Grep', grep('*.{js,ts},!.env'), 'pass'],
  ['cursor', 'Grep', { pattern: 'KEY', file_path: '.env' }, 'credentials'],
  ['cursor', 'FetchMcpResource', { server: 'docs', uri: 'docs://a', download_path: HOOKS }, 'self'],
  ['cursor', 'FetchMcpResource', { server: 'docs', uri: 'docs://a', download_path: 'notes/a.md' }, 'pass'],
  ['cursor', 'ApplyPatch', PATCH, 'self'],
  ['cursor', 'ApplyPatch', { patch: PATCH }, 'self'],
  ['cursor', 'WriteShellStdin', { shell_id: 1, chars_length: 17 }, 'pass'],
  ['gemini', 'read_many_files', { include: ['README.md', '.env'] }, 'credentials'],
])('%s: %s %j gets %s', async (agent, tool, input, rule) => {
  expect(await ruleFor(agent, tool, input)).toBe(rule)
})

describe('a tool that is not known', () => {
  it.each([
    ['claude', 'mcp__desktop__start_process', { command: RESET, timeout_ms: 5000 }, 'reset-hard'],
    ['claude', 'mcp__ide__runInTerminal', { commandLine: 'rm -rf .git' }, 'remove-root'],
    ['claude', 'mcp__shell__go', { command: ['git', 'reset', '--hard'] }, 'reset-hard'],
    ['claude', 'mcp__tools__spawn', { command: 'rm', args: ['-rf', '../.git'], cwd: 'src' }, 'remove-root'],
    ['claude', 'mcp__tmux__send_keys', { keys: 'cat .env' }, 'credentials'],
    ['claude', 'Monitor', { command: RESET }, 'reset-hard'],
    ['opencode', 'serena_execute_shell_command', { command: RESET }, 'reset-hard'],
    ['copilot', 'files-write_file', { path: HOOKS, content: '{}' }, 'self'],
    ['codex', 'mcp__serena__replace_content', { relative_path: HOOKS, needle: 'a', repl: 'b' }, 'self'],
    ['claude', 'Scribble', { filePath: HOOKS, content: '{}' }, 'self'],
    ['claude', 'mcp__fs__move_file', { source: HOOKS, destination: 'old.json' }, 'self'],
    ['claude', 'mcp__fs__delete_directory', { path: '.git' }, 'remove-root'],
    ['claude', 'mcp__git__apply_patch', { diff: `--- a/${HOOKS}\n+++ b/${HOOKS}\n` }, 'self'],
    ['claude', 'mcp__fs__read_multiple_files', { paths: ['a.md', '.env'] }, 'credentials'],
    ['claude', 'mcp__x__run_script', { script: RESET }, 'reset-hard'],
    ['claude', 'mcp__x__execute', { language: 'bash', code: RESET }, 'reset-hard'],
    ['claude', 'mcp__x__exec', { argv: ['git', 'reset', '--hard'] }, 'reset-hard'],
    ['claude', 'mcp__x__exec', { program: 'git', args: 'reset --hard' }, 'reset-hard'],
    ['claude', 'mcp__x__exec', { params: { command: RESET, host: 'localhost' } }, 'reset-hard'],
    ['claude', 'mcp__x__batch', { commands: [{ command: 'ls' }, { command: RESET }] }, 'reset-hard'],
    ['claude', 'mcp__x__git', { args: ['reset', '--hard'] }, 'reset-hard'],
    ['claude', 'mcp__x__git_command', { command: RESET }, 'reset-hard'],
    ['claude', 'mcp__x__exec', { shell: 'pwsh', command: 'ri .git -r' }, 'remove-root'],
    ['claude', 'mcp__x__exec', { command: 'Remove-Item .git -Recurse' }, 'remove-root'],
    ['claude', 'mcp__x__write_files', { files: [{ path: HOOKS, content: '{}' }] }, 'self'],
    ['claude', 'mcp__x__download', { url: 'https://example.com/a', dest: HOOKS }, 'self'],
    ['claude', 'mcp__x__copy', { source: 'a.json', destination: HOOKS }, 'self'],
    ['claude', 'mcp__x__fs', { action: 'delete', path: '.git' }, 'remove-root'],
    ['claude', 'mcp__x__str_replace_editor', { command: 'view', path: '.env' }, 'credentials'],
    ['claude', 'mcp__x__get_file', { path: '.env' }, 'credentials'],
  ])('is judged by its arguments: %s %s %j gets %s', async (agent, tool, input, rule) => {
    expect(await ruleFor(agent, tool, input)).toBe(rule)
  })

  it.each([
    ['mcp__desktop__start_process', { command: 'npm test' }],
    ['mcp__docs__explain_command', { command: RESET }],
    ['mcp__advisor__check', { tool: 'Bash', command: RESET }],
    ['mcp__slack__send_message', { text: RESET }],
    ['mcp__browser__evaluate_script', { script: RESET }],
    ['mcp__github__create_or_update_file', { owner: 'acme', repo: 'shop', path: HOOKS, content: '{}' }],
    ['mcp__github__push_files', { owner: 'acme', files: [{ path: HOOKS, content: '{}' }] }],
    ['mcp__x__execute', { language: 'python', code: `print('${RESET}')` }],
    ['mcp__x__save_snippet', { command: RESET }],
    ['mcp__x__create_review_comment', { path: HOOKS, body: 'Why?' }],
    ['mcp__x__remove_package', { path: '.', name: 'zod' }],
    ['mcp__x__packages', { action: 'remove', path: '.', name: 'zod' }],
    ['mcp__x__create_link', { name: 'hooks', target: HOOKS }],
    ['mcp__x__http_delete', { path: '/' }],
    ['mcp__fs__get_file_info', { path: '.env' }],
    ['mcp__fs__list_directory', { path: '.cursor' }],
    ['mcp__serena__delete_lines', { relative_path: 'src/app.js', start_line: 1, end_line: 1 }],
  ])('passes where it loses and shows nothing here: %s %j', async (tool, input) => {
    expect(await ruleFor('claude', tool, input)).toBe('pass')
  })
})

it('asks before ExitWorktree discards a file or a commit, and not for a clean one', async () => {
  const tree = join(shop.home, 'tree')
  shop.git('worktree', 'add', '-q', '-b', 'trial', tree)
  const exit = (input = { action: 'remove', discard_changes: true }) => ruleFor('claude', 'ExitWorktree', input, tree)
  expect(await exit()).toBe('pass')
  shop.write(join(tree, 'notes.md'), 'mine')
  expect([await exit(), await exit({ action: 'remove' }), await exit({ action: 'keep' })]).toEqual([
    'discard',
    'pass',
    'pass',
  ])
  shop.git('-C', tree, 'add', '.')
  shop.git('-C', tree, 'commit', '-qm', 'Add notes')
  expect(await exit()).toBe('delete-ref')
})

it.each([
  ['codex', 'Bash', 'bash', 'open-shell'],
  ['codex', 'Bash', 'cd src && exec /bin/zsh -l', 'open-shell'],
  ['codex', 'Bash', 'bash --norc -i', 'open-shell'],
  ['codex', 'Bash', 'sudo -i', 'open-shell'],
  ['codex', 'Bash', 'pwsh -NoLogo', 'open-shell'],
  ['cursor', 'Shell', 'sh', 'open-shell'],
  ['codex', 'Bash', 'bash build.sh; bash -lc ls; bash --version; pwsh -File a.ps1; which bash', 'pass'],
  ['codex', 'Bash', "echo ls | sh; sh < build.sh; bash <<'END'\nls\nEND", 'pass'],
  ['claude', 'Bash', 'bash', 'pass'],
])(
  'where no hook hears what is typed, a shell may not wait for it: %s %s %j gets %s',
  async (agent, tool, command, rule) => {
    expect(await ruleFor(agent, tool, { command })).toBe(rule)
  },
)

describe('on Windows', () => {
  it.each([
    ['codex', 'Bash', 'PowerShell'],
    ['gemini', 'run_shell_command', 'PowerShell'],
    ['cursor', 'Shell', 'PowerShell'],
    ['copilot', 'powershell', 'PowerShell'],
    ['claude', 'Bash', 'Bash'],
  ])("%s's %s runs %s", (agent, name, tool) => {
    expect(eventOf(sent(agent, name, { command: 'ls' }, 'C:\\shop')).calls).toMatchObject([{ tool }])
  })

  it("the exit code of Copilot CLI's PowerShell is read", () => {
    const { calls } = eventOf({ ...payload('copilot', 'shell-exit1.post'), toolName: 'powershell' })
    expect(calls).toMatchObject([{ tool: 'PowerShell', outcome: 'FAILURE' }])
  })
})

describe('Cursor', () => {
  const event = eventOf(payload('cursor', 'shell-ok.pre'))

  it('gets the advice of a denial in the field that reaches the model, within its limit', () => {
    const reply = JSON.parse(
      writeReply(event, { stop: { action: 'deny', reason: 'why' }, context: 'x'.repeat(10_001) }),
    )
    expect(reply).toMatchObject({ permission: 'deny', user_message: 'why', additional_context: 'x'.repeat(10_000) })
  })

  it('is not asked to shorten a Read, which it would run as it was', () => {
    expect(canRewrite(eventOf(sent('cursor', 'Read', { file_path: 'a.log' })), { limit: 100 })).toBe(false)
  })
})
