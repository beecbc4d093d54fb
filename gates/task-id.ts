import { matchesText } from '../commands/patterns.js'
import type { GatesSettings } from '../settings/gates.js'
import { commandOf, type ToolUse, textOf } from '../toolcall/parameters.js'
import { type Gate, type Objection, shown } from './gate.js'

const DEFAULT_TOOLS = 'Bash Edit MultiEdit Write NotebookEdit Read Agent Task TodoWrite TaskCreate TaskUpdate'.split(
  ' ',
)
const TODO_TOOLS = /^(TodoWrite|TaskCreate|TaskUpdate)$/

/** The texts of a call that have to name a task. A leading comment serves a shell call that has no description. */
function namesIn(use: ToolUse): string[] {
  const { todos, subject, description } = use.parameters
  if (Array.isArray(todos)) return todos.map((todo) => textOf(todo?.content) ?? '')
  const name = TODO_TOOLS.test(use.tool)
    ? textOf(subject)
    : (textOf(description) ?? /^#\s*(\S+:.*)/.exec(commandOf(use) ?? '')?.[1])
  return name === undefined ? [] : [name]
}

function hasId(name: string, { pattern, tracks }: GatesSettings['task-id']): boolean {
  const text = name.trim()
  const onTrack = !tracks.length || tracks.includes(/^[A-Za-z]+/.exec(text)?.[0] ?? '')
  return onTrack && new RegExp(pattern).exec(text)?.index === 0
}

function formOf({ pattern, tracks }: GatesSettings['task-id']): string {
  const example = `${tracks[0] ?? 'A'}.9.1.3: Run the tests`
  const form = new RegExp(pattern).test(example)
    ? `\`X.N.N: action\`, such as \`${example}\``
    : `${shown(pattern)}, then the action`
  return tracks.length ? `${form} (tracks: ${tracks.join(', ')})` : form
}

/** Ties every call to a task of the plan. */
export const taskId: Gate = {
  name: 'task-id',
  readsCommands: false,
  // A task counts as named by any tool, whether or not that tool is held to the rule.
  remember({ call, session, settings }) {
    const names = session.marks.task ? [] : namesIn(call)
    return names.length && names.every((name) => hasId(name, settings['task-id'])) ? { marks: { task: 'named' } } : {}
  },
  judge({ call, session, settings: { 'task-id': settings } }): Objection[] {
    const names = namesIn(call)
    const unnamed = names.find((name) => !hasId(name, settings))
    if (!(settings.tools ?? DEFAULT_TOOLS).some((pattern) => matchesText(pattern, call.tool))) return []

    const isTodo = TODO_TOOLS.test(call.tool)
    const command = commandOf(call)
    if (unnamed !== undefined) {
      const reason = `The ${isTodo ? 'item' : 'description'} ${shown(unnamed)} does not start with a task id.`
      return [
        {
          rule: isTodo ? 'todo' : 'description',
          action: 'deny',
          reason,
          way: `Use the form ${formOf(settings)}.`,
          command,
        },
      ]
    }
    if (names.length || isTodo || session.marks.task) return []
    const way = `Name it first, in a todo item or in the description or leading comment of a shell call, in the form ${formOf(settings)}.`
    return [{ rule: 'unnamed', action: 'deny', reason: 'No task has been named in this session.', way, command }]
  },
}
