import { jsonLines } from '../agents/scratch.js'

/** A Claude Code transcript of shell calls that worked, each `{ id, cwd, timestamp, input }`. */
export function transcriptOf(sessionId, calls) {
  return jsonLines(
    calls.flatMap(({ id, cwd, timestamp, input = { command: `echo ${id}` } }) => {
      const line = (type, block) => ({ type, sessionId, cwd, timestamp, message: { role: type, content: [block] } })
      return [
        line('assistant', { type: 'tool_use', id, name: 'Bash', input }),
        line('user', { type: 'tool_result', tool_use_id: id, content: 'ok' }),
      ]
    }),
  )
}
