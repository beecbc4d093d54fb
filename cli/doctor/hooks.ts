import { existsSync } from 'node:fs'
import { join } from 'node:path'
import which from 'which'
import { AGENTS } from '../../agents/registry.js'
import { type HookStatus, hookStatus } from '../../agents/settings/status.js'
import { hookCommand, isAdvisorCommand, isForStore, isPortable } from '../../hook/command.js'
import { readLauncher, SENDERS } from '../../hook/launcher.js'
import { buildAt, PACKAGE_ROOT, supersedes } from '../../settings/package.js'
import type { Paths } from '../../settings/paths.js'
import { messageOf } from '../../toolcall/fault.js'
import { gitHooks } from '../setup/git-hook.js'
import { here } from '../setup/hook-files.js'
import { selfTest } from '../setup/self-test.js'
import { type Finding, findingsOf } from './finding.js'

const { ok, warning, fault } = findingsOf('hooks')
const RUN_INIT = 'Run `advisor init`.'

function checkLauncher(paths: Paths): Finding[] {
  const launcher = readLauncher(paths)
  if (!launcher) return [fault(`The hook script ${paths.launcher} is missing.`, RUN_INIT)]
  const { node = '', package: folder = '' } = launcher
  const [installed, own] = [buildAt(folder), buildAt(PACKAGE_ROOT)]
  const findings: Finding[] = []
  if (!installed || !existsSync(join(folder, 'dist', 'hook.cjs'))) {
    findings.push(fault(`The hooks run advisor from ${folder}, which has been moved or removed.`, RUN_INIT))
  } else if (folder.includes('/_npx/')) {
    findings.push(
      warning(
        "The hooks run advisor from npx's cache, which npm may empty.",
        'Install it for good, then run `advisor init`.',
      ),
    )
  } else if (own && supersedes(own, installed))
    findings.push(warning(`The hooks run an older advisor, from ${folder}.`, RUN_INIT))
  if (!existsSync(node))
    findings.push(fault(`The hooks run Node from ${node}, which has been moved or removed.`, RUN_INIT))
  if (SENDERS.length > 0 && !SENDERS.some((program) => which.sync(program, { nothrow: true })))
    findings.push(warning('Without curl, each hook starts Node and takes three times as long.', 'Install curl.'))
  if (process.env.ADVISOR_DISABLE === '1')
    findings.push(warning('ADVISOR_DISABLE=1 turns the hooks off in this shell.', 'Unset it.'))
  return findings
}

const runInstalled = (command: string): Promise<Finding> =>
  selfTest(command).then(
    () => ok('The installed hook recorded a failure and warned of its repeat, in a scratch store.'),
    (error) =>
      fault(
        `The installed hook gave no warning when it was run: ${messageOf(error).replace(/ Run `advisor doctor`\.$/, '')}`,
        RUN_INIT,
      ),
  )

const checkGitHooks = (paths: Paths): Finding[] =>
  gitHooks(paths, here().root).map(({ file, state }) => {
    if (state === 'stale') return fault(`${file} runs a Node or an advisor that has been moved or removed.`, RUN_INIT)
    return state === 'outdated'
      ? warning(`${file} was written by another install of advisor.`, RUN_INIT)
      : ok(`Git runs advisor before a commit, from ${file}.`)
  })

export async function checkHooks(paths: Paths): Promise<Finding[]> {
  return [...(await checkAgents(paths)), ...checkGitHooks(paths)]
}

/** Earlier releases named the installer's own folder in a project's file, with a command that fails on Windows. */
const checkShared = ({ agent, files }: HookStatus): Finding[] =>
  files
    .filter(({ scope, commands }) => scope === 'project' && !commands.every(isPortable))
    .map(({ file }) =>
      warning(
        `The hooks in ${file} work for one person only, and can block a colleague's calls on Windows.`,
        `Run \`advisor init --agent ${agent} --scope project\`, and commit the file.`,
      ),
    )

async function checkAgents(paths: Paths): Promise<Finding[]> {
  const agents = AGENTS.map((agent) => hookStatus(agent, here(), isAdvisorCommand))
  const findings = agents.flatMap(({ agent, title, present, plugin, files, problems }) => {
    const places = [...files.map(({ file }) => file), ...(plugin ? ['its plugin'] : [])]
    if (problems.length) return problems.map(({ message, remedy }) => fault(message, remedy))
    if (places.length) return [ok(`${title} runs them from ${places.join(' and ')}.`)]
    return present
      ? [warning(`${title} is installed, but has no advisor hooks.`, `Run \`advisor init --agent ${agent}\`.`)]
      : []
  })
  findings.push(...agents.flatMap(checkShared))
  const commands = new Set(agents.flatMap(({ files }) => files.flatMap((found) => found.commands)))
  if (agents.some(({ plugin }) => plugin)) commands.add(hookCommand(paths))
  if (!commands.size) return [...findings, fault('No agent has the hooks installed.', RUN_INIT)]

  const foreign = [...commands].filter((command) => !isForStore(command, paths))
  const own = foreign.length < commands.size ? [hookCommand(paths)] : []
  if (own.length > 0) findings.push(...checkLauncher(paths))
  else findings.push(warning(`The hooks were not installed for the store in ${paths.home}.`, RUN_INIT))
  // A hook whose files are gone would only be waited for in vain.
  if (findings.some(({ status }) => status === 'fault')) return findings
  for (const command of [...own, ...foreign]) findings.push(await runInstalled(command))
  return findings
}
