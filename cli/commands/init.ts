import { type Command, Option } from 'commander'
import which from 'which'
import type { Agent } from '../../agents/agent.js'
import { hookStatus } from '../../agents/settings/status.js'
import { transcriptsOf } from '../../agents/transcript-file.js'
import { hookCommand, isAdvisorCommand } from '../../hook/command.js'
import { installLauncher } from '../../hook/launcher.js'
import { PACKAGE_ROOT } from '../../settings/package.js'
import { type Paths, pathsFor } from '../../settings/paths.js'
import { messageOf } from '../../toolcall/fault.js'
import { confirmEach } from '../confirm.js'
import { ensureModel } from '../model-download.js'
import { jsonOption, remark, report } from '../output.js'
import { importHint } from '../rules/suggestions.js'
import { describeImport } from '../setup/describe.js'
import { describeFirstLook, firstLook } from '../setup/first-look.js'
import { gitHooks, repairGitHook } from '../setup/git-hook.js'
import { addHooks, addStatusLine, here, lacksStatusLine, repairOf } from '../setup/hook-files.js'
import { importHistory, NOT_A_HISTORY } from '../setup/import-history.js'
import { type Offer, offersFor } from '../setup/offer.js'
import { agentOption, dryRunOption, type SetupOptions, scopeOption } from '../setup/options.js'
import { MISTAKE, selfTest } from '../setup/self-test.js'

interface InitOptions extends SetupOptions {
  yes?: boolean
  import: boolean
  statusLine?: boolean
  launcherOnly?: boolean
}

const summaryOf = ({ agent, scope, file, action }: Offer) => ({ agent: agent.name, scope, file, action })

async function accepted(offers: Offer[]): Promise<Offer[]> {
  const changes = offers.filter(({ diff }) => diff)
  if (changes.length === 0) return offers
  const answers = await confirmEach(
    changes.map(({ agent, action, file }) =>
      action === 'add' ? `Add the hooks to ${agent.title}?` : `Repair ${file}?`,
    ),
  )
  return offers.filter((offer) => answers[changes.indexOf(offer)] ?? true)
}

async function importFor(agents: Agent[]) {
  const summary = await importHistory(agents.flatMap((agent) => transcriptsOf(agent, process.env)))
  return { ...summary, passedOver: summary.passedOver.filter(({ reason }) => reason !== NOT_A_HISTORY) }
}

async function init(paths: Paths, options: InitOptions): Promise<void> {
  // Each step is told as it happens. With --json that goes to stderr, and stdout has only the result.
  const say = (...lines: string[]) => (options.json ? remark(lines.join('\n')) : report({}, lines, () => lines))
  const offers = offersFor(paths, options)
  if (options.dryRun) {
    const agents = offers.map((offer) => ({ ...summaryOf(offer), diff: offer.diff }))
    return report(options, { dryRun: true, agents }, () =>
      offers.flatMap(({ diff, description }) => diff ?? description),
    )
  }

  say(...offers.flatMap(({ description }) => description))
  const chosen = options.yes ? offers : await accepted(offers)
  if (chosen.length === 0) return report(options, { agents: [] }, () => 'Nothing was changed.')
  installLauncher(paths, { portable: chosen.some(({ scope }) => scope === 'project') })
  for (const offer of chosen.filter(({ action }) => action === 'add')) {
    addHooks(paths, offer)
    say(`Added the hooks to ${offer.agent.title}.`)
  }
  for (const offer of chosen.filter(({ action }) => action === 'repair')) {
    addHooks(paths, offer, repairOf)
    say(`Repaired ${offer.file}.`)
  }
  // Once more, since it notes which of the user's own files have hooks.
  installLauncher(paths)
  for (const { file } of gitHooks(paths, here().root).filter(
    ({ state }) => state === 'outdated' || state === 'stale',
  )) {
    repairGitHook(file)
    say(`Repaired ${file}.`)
  }
  const withoutLine = chosen.filter((offer) => offer.action !== 'plugin' && lacksStatusLine(offer))
  for (const offer of options.statusLine ? withoutLine : []) {
    addStatusLine(paths, offer)
    say(`Added advisor to the status line of ${offer.agent.title}.`)
  }
  const agents = [...new Set(chosen.map(({ agent }) => agent))]

  // The hooks work without the model and without a history, so neither is worth failing for.
  const notice = (what: string) => (error: unknown) => void say(`${what}: ${messageOf(error)}`)
  const model = await ensureModel(paths).catch(notice('Warnings will work, but search has only keywords for now'))
  const imported = options.import ? await importFor(agents).catch(notice('The import stopped')) : undefined
  if (imported) say(...describeImport(imported))

  const warning = await selfTest(hookCommand(paths))
  say('', `Self-test passed. In a scratch store, \`${MISTAKE}\` failed in one session, and the next was told:`)
  say(warning.replace(/^/gm, '  '))

  const problems = agents.flatMap((agent) => hookStatus(agent, here(), isAdvisorCommand).problems)
  const look = imported && (await firstLook(imported.added > 0).catch(notice('The history could not be read')))
  const ruleLines = await importHint(here().root)
  const result = {
    agents: chosen.map(summaryOf),
    model: model ?? 'missing',
    imported,
    ...look,
    selfTest: { warning },
    problems,
  }
  report(options, result, () => [
    '',
    ...(look ? describeFirstLook(look) : []),
    ...ruleLines,
    ...(withoutLine.length && !options.statusLine
      ? ['`advisor init --status-line` adds what was prevented to your status line, after what it shows now.']
      : []),
    ...problems.map(({ message, remedy }) => `To do: ${message} ${remedy}`),
    problems.length > 0
      ? 'Until that is done, advisor does not fully work. `advisor doctor` checks again.'
      : 'Advisor is set up. `advisor lessons` shows what it has learned, and `advisor uninstall` removes the hooks.',
    ...(which.sync('advisor', { nothrow: true })
      ? []
      : [`To put \`advisor\` on your PATH, run \`npm link\` in ${PACKAGE_ROOT}.`]),
  ])
}

export function register(program: Command): void {
  program
    .command('init')
    .description("add advisor's hooks to the installed agents, import their transcripts and run a self-test")
    .option('-y, --yes', 'do not ask')
    .addOption(agentOption())
    .addOption(scopeOption())
    .addOption(dryRunOption())
    .option('--no-import', 'leave the transcripts alone')
    .option('--status-line', "show what was prevented in the agent's status line, after your own")
    .addOption(new Option('--launcher-only', 'for the plugin, which brings its own hook entries').hideHelp())
    .addOption(jsonOption())
    .action((options: InitOptions) => (options.launcherOnly ? installLauncher(pathsFor()) : init(pathsFor(), options)))
}
