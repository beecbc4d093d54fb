import { resolve } from 'node:path'
import type { Command } from 'commander'
import { transcriptsOf } from '../../agents/transcript-file.js'
import { Fault } from '../../toolcall/fault.js'
import { NOT_UTF8 } from '../../toolcall/utf8.js'
import { jsonOption, report } from '../output.js'
import { describeImport } from '../setup/describe.js'
import { filesAt } from '../setup/history-files.js'
import { importHistory, NOT_A_HISTORY } from '../setup/import-history.js'
import { agentOption, agentsFor, type SetupOptions } from '../setup/options.js'

export function register(program: Command): void {
  program
    .command('import')
    .description("read agents' transcripts or an export; without a path, all transcripts that the agents keep")
    .argument('[path...]', 'files or folders')
    .addOption(agentOption())
    .addOption(jsonOption())
    .action(async (paths: string[], options: SetupOptions) => {
      const files =
        paths.length > 0 ? filesAt(paths) : agentsFor(options).flatMap((agent) => transcriptsOf(agent, process.env))
      const summary = await importHistory(files)
      // Folders hold other JSON files too. Only a file that was asked for by name has to be a history.
      const named = new Set(paths.map((path) => resolve(path)))
      const refused = summary.passedOver.find(({ file }) => named.has(file))
      const passedOver = summary.passedOver.filter(({ file, reason }) => reason !== NOT_A_HISTORY || named.has(file))
      if (!refused || summary.files > 0) report(options, { ...summary, passedOver }, describeImport)
      if (refused) {
        const remedy = refused.reason === NOT_UTF8 ? 'Save it as UTF-8' : 'Check the path'
        throw new Fault('not_imported', `${refused.file} was not imported: ${refused.reason}. ${remedy}.`)
      }
      const misencoded = summary.damage.find(({ file, reason }) => named.has(file) && reason === NOT_UTF8)
      if (misencoded) {
        const { file, line } = misencoded
        throw new Fault(
          'not_imported',
          `${file}:${line} was left out: ${NOT_UTF8}. Save the file as UTF-8, and import it again.`,
        )
      }
      const damaged = summary.damage.find(({ file }) => named.has(file))
      const { added, known, skipped, restored, decisions, erased } = summary
      if (damaged && added + known + skipped + restored + decisions + erased === 0) {
        const { file, line, reason } = damaged
        throw new Fault('not_imported', `Nothing could be imported. Correct ${file}:${line}: ${reason}`)
      }
    })
}
