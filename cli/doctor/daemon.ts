import { once } from 'node:events'
import { createServer } from 'node:net'
import { connect } from '../../client/connect.js'
import { waitUntil } from '../../client/transport.js'
import { spooledFiles } from '../../hook/delivery.js'
import type { Paths } from '../../settings/paths.js'
import { portFrom } from '../../settings/port.js'
import { messageOf } from '../../toolcall/fault.js'
import type { Status } from '../../toolcall/status.js'
import { plural } from '../../toolcall/text.js'
import { type Finding, findingsOf } from './finding.js'

/** Long enough to load the model and to see whether indexing moves. */
const SETTLE_MS = 15_000

async function checkPort({ port }: Status): Promise<Finding> {
  const { ok, warning, fault } = findingsOf('port')
  if (port !== null) return ok(`Listening on 127.0.0.1:${port}.`)
  const remedy = 'Set ADVISOR_PORT to another, or to 0 for any free one.'
  try {
    const wanted = portFrom()
    const probe = createServer().listen(wanted, '127.0.0.1')
    return await once(probe, 'listening')
      .then(() => ok(`${wanted ? `Port ${wanted}` : 'A port'} is free for \`advisor start\`. Hooks need none.`))
      .catch(() => warning(`Port ${wanted} is taken, so \`advisor start\` would fail. Hooks need none.`, remedy))
      .finally(() => probe.close())
  } catch (error) {
    return fault(messageOf(error), remedy)
  }
}

function checkModel({ model, indexing }: Status, paths: Paths): Finding {
  const { ok, warning, fault } = findingsOf('model')
  if (model === 'off') return ok('Embeddings are off: search uses keywords.')
  if (model === 'ready') return ok('Loaded.')
  if (model === 'asleep') return ok('Asleep until it is next needed.')
  if (model === 'loading') return warning('Still loading or downloading.', 'Run `advisor doctor` again in a minute.')
  return fault(
    indexing?.vectors ?? 'It does not load.',
    `Restore the network or the files in ${paths.models}, or set ADVISOR_EMBEDDINGS=off.`,
  )
}

function checkIndex({ pending, model, indexing }: Status, paths: Paths): Finding {
  const { ok, warning, fault } = findingsOf('index')
  const problem = indexing?.keywords ?? (model === 'unavailable' ? undefined : indexing?.vectors)
  if (problem) return fault(problem, `Run \`advisor reindex\`; ${paths.log} has the cause.`)
  if (!pending) return ok('Up to date.')
  return warning(`${plural(pending, 'observation')} to go. Warnings do not depend on it.`, 'It catches up by itself.')
}

/** Starts the daemon if none runs, as the next hook would. */
export async function checkDaemon(paths: Paths): Promise<Finding[]> {
  const { ok, fault } = findingsOf('daemon')
  try {
    const client = await connect(paths)
    const read = () => client.get<Status>('/status')
    const { pending: before } = await read()
    await waitUntil(async () => {
      const { model, pending, indexing } = await read()
      return model !== 'loading' && (!pending || pending < before || Boolean(indexing?.keywords ?? indexing?.vectors))
    }, SETTLE_MS)
    const status = await read()
    const waiting = spooledFiles(paths).length
    const others = status.problems.filter(
      (problem) => !Object.values(status.indexing ?? {}).includes(problem) && !problem.includes('damaged'),
    )
    return [
      ok(
        `Version ${status.version} answers, with pid ${status.pid} and ${plural(status.observations, 'observation')}.`,
      ),
      ...others.map((problem) => fault(problem, `See ${paths.log}.`)),
      ...(waiting
        ? [
            fault(
              `${plural(waiting, 'event')} in the spool cannot be stored.`,
              `Free some disk space, and see ${paths.log}.`,
            ),
          ]
        : []),
      await checkPort(status),
      checkModel(status, paths),
      checkIndex(status, paths),
    ]
  } catch (error) {
    return [
      fault(
        messageOf(error).replace(/ (Gates still work; r|R)un `advisor doctor`\.$/, ''),
        `Mend that, or reinstall advisor; ${paths.log} may say more.`,
      ),
    ]
  }
}
