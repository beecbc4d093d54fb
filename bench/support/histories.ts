import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { gunzipSync } from 'node:zlib'

export const DEFAULT_HISTORIES = '../shared/histories'

/** Every call in a folder of `*.jsonl.gz` histories, as `POST /observations` takes it, oldest first. */
export function readHistories(folder) {
  const files = readdirSync(folder).filter((name) => name.endsWith('.jsonl.gz'))
  const reports = files.flatMap((file) =>
    gunzipSync(readFileSync(join(folder, file)))
      .toString()
      .trimEnd()
      .split('\n')
      .map((line) => {
        const call = JSON.parse(line)
        return {
          id: call.id,
          timestamp: call.end,
          project: basename(file, '.jsonl.gz'),
          session_id: call.session,
          agent_id: call.agent ?? undefined,
          cwd: call.cwd ?? undefined,
          tool: call.tool,
          parameters: call.input,
          outcome: call.is_error ? 'FAILURE' : 'SUCCESS',
          output: call.output,
          duration_ms: Math.max(0, Date.parse(call.end) - Date.parse(call.time)),
        }
      }),
  )
  return reports.sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp))
}

/** `count` calls in order of time. Where the histories are too short, calls are repeated in further projects. */
export function* stretched(reports, count, label = 'copy') {
  if (count <= reports.length && label === 'copy') return yield* reports.slice(-count)
  let given = 0
  for (const [index, report] of reports.entries()) {
    const due = Math.floor(((index + 1) * count) / reports.length)
    for (let copy = 0; given < due; copy++, given++) {
      const suffix = copy || label !== 'copy' ? `-${label}${copy}` : ''
      yield {
        ...report,
        id: report.id + suffix,
        project: report.project + suffix,
        session_id: report.session_id + suffix,
      }
    }
  }
}

/** What `POST /assess` takes of a report. */
export const proposalOf = ({ id, outcome, output, duration_ms, ...proposal }) => proposal

/** `count` items, evenly spread. */
export const sample = (items, count) =>
  Array.from({ length: count }, (_, index) => items[Math.floor((index * items.length) / count)])
