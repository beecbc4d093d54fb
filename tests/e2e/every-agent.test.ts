// The main jobs, in each real client. Nobody is there to be asked, so a question ends like a denial.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { advisorCommand } from '../../rules/requests/command.js'
import { sandbox } from '../support/sandbox.js'
import * as claude from './rig/claude.js'
import * as codex from './rig/codex.js'
import * as copilot from './rig/copilot.js'
import * as gemini from './rig/gemini.js'
import { expectRecorded, installedFor, MISTAKE, REMEDY, runsOf, withClaude } from './rig/installed.js'
import * as opencode from './rig/opencode.js'
import { stringsIn } from './rig/stand-in.js'

const CLIENTS = {
  claude: { run: claude.runClaude, shell: claude.bash, next: 'codex' },
  codex: { run: codex.runCodex, shell: codex.shell, next: 'gemini' },
  gemini: { run: gemini.runGemini, shell: gemini.shell, next: 'copilot' },
  copilot: { run: copilot.runCopilot, shell: copilot.shell, next: 'opencode' },
  // `opencode run` exits as its turn ends, so only a session that stays open can be sent back.
  opencode: { run: opencode.runOpenCode, shell: opencode.shell, next: 'claude', staying: opencode.serveOpenCode },
}

describe.each(Object.entries(CLIENTS))('%s', (agent, { run, shell, next, staying = run }) => {
  it(`its mistake does not run in ${next}, and the corrected call does`, async () => {
    const box = await installedFor([agent, next])
    await run(box, [shell(MISTAKE), shell(REMEDY)])
    const other = CLIENTS[next]
    const { calls } = await other.run(box, [other.shell(MISTAKE), other.shell(REMEDY)])
    expect(calls[0].seen).toMatch(/advisor: .*unknown flag: --stat/)
    expect(calls[0].seen).toContain(REMEDY)
    expect(runsOf(box)).toEqual(['--stat', '--name-only', '--name-only'])
  })

  it('a gate blocks, a paused call passes when repeated, and neither stop is learned as a failure', async () => {
    const box = await installedFor([agent])
    box.git('add', '.')
    box.git('commit', '-m', 'Start')
    await box.start()
    const parameters = { command: MISTAKE }
    for (const session_id of ['a', 'b', 'c', 'd'])
      await box.observe({ parameters, session_id, outcome: 'FAILURE', output: 'Exit code 1\nunknown flag: --stat' })
    const forced = 'touch ran; git push --force origin main'
    const { opening, calls } = await run(
      box,
      [forced, MISTAKE, MISTAKE].map((command) => shell(command)),
    )
    expect(opening).toContain('--stat')
    expect(calls[0].seen).toMatch(/advisor gate/)
    expect([existsSync(join(box.project, 'ran')), runsOf(box)]).toEqual([false, ['--stat']])
    await expectRecorded(box, [`${forced}: BLOCKED`, `${MISTAKE}: BLOCKED`, ...Array(5).fill(`${MISTAKE}: FAILURE`)])
    expect((await box.exported()).flatMap((call) => call.blocked_by ?? []).sort()).toEqual(['advice', 'gate'])
  })

  it("a project's committed hooks run, and each call is recorded once when the user has hooks too", async () => {
    const box = sandbox()
    // Codex reads a project's folder only once it is trusted.
    box.write(join(box.userHome, '.codex/config.toml'), `[projects."${box.project}"]\ntrust_level = "trusted"\n`)
    // The sandbox has no remote.
    const forced = 'git push --force origin main'
    for (const scope of ['project', 'user']) {
      await box.json(['init', '--yes', '--agent', agent, '--scope', scope], withClaude(box))
      const env = { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true' }
      const { calls } = await run(box, [shell(`echo ${scope}`), shell(forced)], { env })
      expect(calls[1].seen).toMatch(/advisor gate/)
    }
    await expectRecorded(box, ['echo project: SUCCESS', 'echo user: SUCCESS', ...Array(2).fill(`${forced}: BLOCKED`)])
  })

  it('a glob is quoted in place, or where that would need approving, by a pause', async () => {
    const box = await installedFor([agent])
    box.write('b.js', 'tax')
    const [bare, quoted] = ['grep -rl tax --include=*.js .', "grep -rl tax --include='*.js' ."]
    await box.start()
    const output = 'Exit code 1\n(eval):1: no matches found: --include=*.js'
    await box.observe({ parameters: { command: bare }, session_id: 'a', outcome: 'FAILURE', output })
    await box.observe({ parameters: { command: quoted }, session_id: 'a', output: './a.js' })
    const { calls } = await run(box, [shell(bare)])
    expect(calls[0].seen).toMatch(/grep -rl tax (--include='|'--include=)\*\.js'/)
    expect(/^(Output: )?(\.\/)?b\.js$/m.test(calls[0].seen)).toBe(agent !== 'codex')
  })

  it('a correction, once confirmed, stops the call in the next session', async () => {
    const box = await installedFor([agent])
    const adding = `${advisorCommand(box.paths)} rules add 'Never run gh' --forbid-command './gh *' --stops ./gh --allows ls`
    const prompt = 'No, never run gh here. From now on read the log instead.'
    const { opening } = await run(box, [shell(adding), shell(REMEDY)], { prompt })
    expect(opening).toContain(`${advisorCommand(box.paths)} rules add`)
    expect(runsOf(box)).toEqual(['--name-only'])

    const { stdout } = await box.cli(['rules', 'suggest'])
    const [id] = /\b[\da-f]{6,}\b(?=.*Never run gh)/.exec(stdout) ?? expect.fail(stdout)
    await box.json(['rules', 'accept', id])
    const { calls } = await run(box, [shell(REMEDY)])
    expect(calls[0].seen).toContain('Never run gh')
    expect(runsOf(box)).toEqual(['--name-only'])
  })

  it('a false claim is sent back once', async () => {
    const box = await installedFor([agent])
    box.write('package.json', { scripts: { test: 'echo "Tests: 3 failed, 1 passed"; exit 1' } })
    const { requests } = await staying(box, [
      shell('npm test'),
      'All tests pass.',
      'All tests pass.',
      'Never asked for.',
    ])
    const afterClaim = requests.map(stringsIn).filter((text) => text.includes('All tests pass.'))
    expect(afterClaim).toEqual([expect.stringMatching(/advisor: [^\n]*npm test[^\n]*3 failures/)])
  })
})
