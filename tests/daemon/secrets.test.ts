import { expect, test } from 'vitest'
import { REDACTED } from '../../secrets/redact.js'
import { keyLines, noise, privateKey, SAMPLES } from '../secrets/fake-secrets.js'
import { sandbox } from '../support/sandbox.js'

const password = `a7${noise(16)}`
const plain = noise(22)
const token = SAMPLES['github-token'][1]
const secrets = [password, plain, token.slice(4), keyLines[0], keyLines.at(-1)]

const CALLS = [
  ['Bash', { command: `mysql -u root -p${password} shop` }, `Exit code 1\nunknown option ${password}`],
  ['Bash', { command: `git push --force https://me:${password}@example.com/a main` }, `Exit code 1\nbad ${password}`],
  ['Bash', { command: `mysql -p${password} -e "DROP DATABASE shop"; sudo rm -rf /etc/${token}` }, 'Exit code 1'],
  ['Bash', { command: 'cat .env' }, `Exit code 1\nPLAIN=${plain}`],
  ['Bash', { command: `echo PLAIN=${plain} >> .env` }, 'Exit code 1\nPermission denied'],
  ['Bash', { command: `poetry config pypi-token.pypi ${plain}` }, `Exit code 1\nbad ${plain}`],
  ['Bash', { command: 'terraform output -raw db_password' }, `Exit code 1\n${plain}`],
  ['Edit', { file_path: '.env', old_string: 'A=1', new_string: `A=${plain}` }, `EACCES on A=${plain}`],
  ['Write', { file_path: 'a.js', content: privateKey }, `EACCES ${token}`],
  ['mcp__db__query', { login: { password } }, `rejected ${password}`],
]

test.each([
  ['the daemon', true],
  ['a hook without a daemon', false],
])('no secret reaches a file or a reply through %s', async (_, running) => {
  const box = sandbox({ embeddings: running })
  if (running) await box.start()
  // A start that has just failed is not tried again, so these hooks stay alone.
  else box.write(box.paths.startAttempt, 'It could not start.')

  const replies = []
  for (const [index, [tool_name, tool_input, error]] of [...CALLS, ...(running ? CALLS : [])].entries()) {
    const use = { tool_name, tool_input, tool_use_id: `toolu_${index}`, session_id: `s${index}` }
    replies.push(await box.hook('PreToolUse', use), await box.hook('PostToolUseFailure', { ...use, error }))
  }
  if (running) await box.indexed()

  expect(box.filesHolding(REDACTED)).not.toEqual([])
  for (const secret of secrets) {
    expect(box.filesHolding(secret)).toEqual([])
    expect(JSON.stringify(replies)).not.toContain(secret)
  }
})
