import type { Command } from 'commander'
import { connect } from '../../client/connect.js'
import { pathsFor } from '../../settings/paths.js'
import { Fault, messageOf } from '../../toolcall/fault.js'
import type { ReindexProgress } from '../../toolcall/maintenance.js'
import { plural } from '../../toolcall/text.js'
import { ensureModel } from '../model-download.js'
import { type JsonFlag, jsonOption, remark, report } from '../output.js'
import { showProgress } from '../progress.js'

export function register(program: Command): void {
  program
    .command('reindex')
    .description('rebuild lessons and the search index from the journal, while hooks and search go on')
    .addOption(jsonOption())
    .action(async (options: JsonFlag) => {
      await ensureModel(pathsFor()).catch((error) => remark(messageOf(error)))
      const progress = showProgress()
      for await (const line of (await connect()).lines('POST', '/reindex')) {
        const news: ReindexProgress | { error: { message: string } } = JSON.parse(line)
        if ('error' in news || news.step === 'finished') progress.stop()
        if ('error' in news) throw new Fault('reindex_failed', `${news.error.message} The old index is still in use.`)
        const { step, done, total, skipped = [] } = news
        if (step !== 'finished') progress.update(`Rebuilding ${step}`, done, total)
        else
          report(options, { observations: total, skipped }, () => [
            `Reindexed ${plural(total, 'observation')}.`,
            ...skipped,
          ])
      }
    })
}
