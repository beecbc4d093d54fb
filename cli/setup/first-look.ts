// What `init` ends with: the repeats in the history that it has imported, and the rules that wait.
import { connect } from '../../client/connect.js'
import type { RankedLessons } from '../../stats/schema.js'
import { oneLine, quoted } from '../../toolcall/quote.js'
import { plural } from '../output.js'
import { replayHistory } from '../replay.js'
import { here } from './hook-files.js'

const TOP_REPEATS = 3

async function repeatsIn(client: Awaited<ReturnType<typeof connect>>) {
  const { lessons } = await client.get<RankedLessons>('/stats/lessons', { show: 'recurring', limit: TOP_REPEATS })
  const { repeats, repeatsCaught, repeatsStopped } = await replayHistory()
  const top = lessons.map(({ id, subject, message, occurrences, remedy }) => ({
    id,
    subject,
    message,
    occurrences,
    remedy,
  }))
  return { repeats, stopped: repeatsStopped, warned: repeatsCaught - repeatsStopped, top }
}

export async function firstLook(hasImported: boolean) {
  const client = await connect()
  const { waiting } = await client.get<{ waiting: number }>('/rules/waiting', { root: here().root })
  return { history: hasImported ? await repeatsIn(client) : undefined, waitingRules: waiting }
}

export function describeFirstLook({ history, waitingRules }: Awaited<ReturnType<typeof firstLook>>): string[] {
  const lines = history?.repeats
    ? [
        `Your agents repeated a mistake ${plural(history.repeats, 'time')}. Advisor would have stopped ${history.stopped} of them, and warned of ${history.warned} more.`,
        ...history.top.flatMap(({ subject, message, occurrences, remedy }) => [
          `  ${occurrences}× ${oneLine(subject, 80)}${message && `: ${quoted(message, 80)}`}`,
          ...(remedy ? [`     What worked: ${oneLine(remedy, 100)}`] : []),
        ]),
      ]
    : history
      ? ['The history shows no repeated mistake.']
      : []
  const rules = `${plural(waitingRules, 'proposed rule')} ${waitingRules === 1 ? 'waits' : 'wait'} for you: \`advisor rules suggest\`.`
  return waitingRules ? [...lines, rules] : lines
}
