import { join } from 'node:path'
import { expect, test } from 'vitest'
import { loadSettings } from '../../settings/load.js'
import { pathsFor } from '../../settings/paths.js'
import { isRecorded, recordingFaults } from '../../settings/recording.js'
import { save, scratch } from '../agents/scratch.js'
import { sandbox } from '../support/sandbox.js'

function withFile(owner, content) {
  const [root, paths] = [scratch(), pathsFor({ ADVISOR_HOME: scratch() })]
  const cwd = join(root, 'app')
  save(join(cwd, 'a.txt'), '')
  save(owner === 'user' ? paths.config : join(root, '.advisor/config.json'), content)
  const { settings, problems } = loadSettings(paths, cwd)
  return {
    recorded: isRecorded(settings, { project: 'shop', cwd }),
    said: [...problems, ...recordingFaults(cwd)].join(),
  }
}

test.each([
  ['cut short', '{"gates": {"destructive": "enforce, "rec'],
  ['in conflict', '<<<<<<< HEAD\n{"record": false}\n=======\n{}\n>>>>>>> main'],
  ['not UTF-8', Buffer.from('{"record": false} // caf\xe9', 'latin1')],
  ['too large', `{"record": false}${' '.repeat(1_000_001)}`],
  ['a list', '[{"record": false}]'],
  ['wrong in that key', '{"record": "false"}'],
  ['wrong in its list of projects', '{"ignoreProjects": "shop"}'],
])('nothing is recorded under a settings file that is %s', (_, content) => {
  for (const owner of ['user', 'project'])
    expect(withFile(owner, content)).toEqual({
      recorded: false,
      said: expect.stringMatching(/config\.json.*no call that it covers is recorded/),
    })
})

test.each(['', '\uFEFF{} // none', '{"gates": {"destructive": "loud"}}'])('recording goes on under %j', (content) =>
  expect(withFile('project', content).recorded).toBe(true),
)

test('the person is told, nothing reaches the disk, and recording resumes once the file is mended', async () => {
  const box = sandbox()
  await box.start()
  const finish = (command) =>
    box.hook('PostToolUse', { tool_name: 'Bash', tool_input: { command }, tool_response: { stdout: '' } })
  box.write('.advisor/config.json', '{"record" fals')
  expect((await box.before('make private-thing')).systemMessage).toContain('no call that it covers is recorded')
  await finish('make private-thing')
  box.write('.advisor/config.json', '{}')
  await finish('make public-thing')
  expect(box.filesHolding('private-thing')).toEqual([])
  expect(box.filesHolding('public-thing')).not.toEqual([])
})
