import { type Command, Option } from 'commander'
import { clientOf, connect } from '../../client/connect.js'
import { pathsFor } from '../../settings/paths.js'
import type { Outgoing } from '../../team/exchange-format.js'
import { projectsOf, teamOf } from '../../team/membership.js'
import { readState } from '../../team/state.js'
import type { SyncResult } from '../../team/sync.js'
import { Fault } from '../../toolcall/fault.js'
import { oneLine, printableJson } from '../../toolcall/quote.js'
import { plural } from '../../toolcall/text.js'
import { parseCount, parseProject } from '../options.js'
import { type JsonFlag, jsonOption, report } from '../output.js'
import { type JoinOptions, join, leave, loadSync } from '../team-setup.js'

type SyncOptions = JsonFlag & { dryRun?: boolean; background?: boolean }

const describeSync = ({ members, sent, withdrawn, received, erased, rejected }: SyncResult): string =>
  [
    `Sent ${plural(sent, 'record')}, and received ${received.toLocaleString('en')} from ${plural(members, 'other member')}.`,
    withdrawn ? `Erased ${plural(withdrawn, 'record')} from your table.` : '',
    erased ? `Erased ${plural(erased, 'record')} of other members here.` : '',
    rejected ? `Left out ${plural(rejected, 'malformed record')}.` : '',
  ]
    .filter(Boolean)
    .join(' ')

function showPreview(options: JsonFlag, { rows, withdrawn }: Outgoing): void {
  const send = rows.map((row) => ({ ...row, record: JSON.parse(row.record) }))
  report(options, { send, withdraw: withdrawn }, () => [
    ...send.map((row) => printableJson(JSON.stringify(row))),
    `A sync would send ${plural(send.length, 'record')} and withdraw ${withdrawn.length}. Nothing was sent.`,
  ])
}

async function runSync(options: SyncOptions): Promise<void> {
  const paths = pathsFor()
  const team = teamOf(paths)
  // The daemon's own child must not start another daemon.
  const [daemon, { preview, sync }] = await Promise.all([
    options.background ? clientOf(paths) : connect(paths),
    loadSync(),
  ])
  if (options.dryRun) return showPreview(options, await preview({ paths, team, daemon }))
  const result = await sync({ paths, team, daemon })
  report(options, result, describeSync)
  if (result.problems.length) throw new Fault('incomplete', `${result.problems.join(' ')} The next sync tries again.`)
}

function showStatus(options: JsonFlag): void {
  const paths = pathsFor()
  const team = teamOf(paths)
  const { cursors, last } = readState(paths)
  const status = { ...team, projects: projectsOf(team), tables: Object.keys(cursors), last }
  report(options, status, ({ store, member, projects, syncMinutes, tables }) =>
    store
      ? [
          `Store       ${store}`,
          `Sharing     ${member ? `as ${member}` : 'nothing: this machine only pulls'}`,
          `Projects    ${projects.join(', ') || 'none'}`,
          `Members     ${tables.join(', ') || 'no others yet'}`,
          `Background  ${syncMinutes ? `every ${plural(syncMinutes, 'minute')}` : 'off'}`,
          `Last sync   ${last ? [last.at, ...last.problems].map((text) => oneLine(text, 500)).join('  ') : 'never'}`,
        ]
      : 'Team memory is off. Run `advisor sync join STORE --as NAME` in a project.',
  )
}

export function register(program: Command): void {
  const command = program
    .command('sync')
    .description('exchange lessons with your team, through S3 or a shared folder')
    .option('--dry-run', 'print exactly what would leave this machine, and send nothing')
    .addOption(new Option('--background').hideHelp())
    .addOption(jsonOption())
    .configureHelp({ showGlobalOptions: true })
    .action(runSync)
  const flags = (): SyncOptions => {
    if (command.opts().dryRun) throw new Fault('no_dry_run', '--dry-run goes with `advisor sync` alone.')
    return command.opts()
  }

  command
    .command('join')
    .description('opt this project in')
    .argument('[store]', 's3://bucket/prefix or a shared folder; needed the first time')
    .option('--as <name>', 'the name that the others see; without one, this machine only pulls')
    .option('--every <minutes>', 'sync in the background', parseCount)
    .option('--region <region>', "the bucket's region")
    .option('--endpoint <url>', 'for a store other than AWS')
    .option('--profile <name>', 'read the keys from this profile of ~/.aws/credentials at each sync')
    .option('--ambient-credentials', "let the AWS client find credentials itself, such as an instance's role")
    .action(async (store: string | undefined, options: JoinOptions) =>
      report(flags(), await join(pathsFor(), store, options), ({ project, team }) => [
        `${project} now syncs with ${team.store}${team.member ? ` as ${team.member}` : ', pulling only'}.`,
        team.member
          ? '`advisor sync --dry-run` shows what will leave this machine, and `advisor sync` sends it.'
          : "Run `advisor sync` to fetch the team's lessons. To share yours, join with --as NAME.",
      ]),
    )

  command
    .command('leave')
    .description('opt a project out: withdraw what it shared, and erase what it received')
    .argument('[project]', 'by id or folder; this one by default', parseProject)
    .action((project?: string) => {
      const options = flags()
      leave(pathsFor(), project)
      return runSync(options)
    })

  command
    .command('status')
    .description('the team settings, and how the last sync went')
    .action(() => showStatus(flags()))
}
