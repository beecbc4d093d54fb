import { useState } from 'preact/hooks'
import { CHECK_OPTIONS } from '../../rules/requests/check-options.js'
import type { Explained } from '../../rules/schemas.js'
import type { StatedRule } from '../../toolcall/instruction.js'
import { post } from '../api.js'
import type { Loadable } from '../state/data.js'
import { Dialog } from './dialog.js'
import { useProjectChoices } from './header.js'
import { RuleEffects } from './rule-effects.js'
import { type Choice, Problem, Select } from './widgets.js'

const LEVELS: Choice[] = [
  ['', 'As its wording says'],
  ['HIGH', 'Deny'],
  ['MEDIUM', 'Ask me'],
  ['LOW', 'Note it, for a day'],
]

const NAMES: Record<keyof typeof CHECK_OPTIONS, string> = {
  forbid_command: 'Forbid command',
  forbid_path: 'Forbid path',
  forbid_text: 'Forbid text',
  require_text: 'Require text',
  in: 'Only in files',
  forbid_message: 'Forbid message',
  require_message: 'Require message',
  before: 'Before command',
  require: 'Require command',
  unless: 'Unless',
  on: 'Only on',
}

type Fields = Record<string, string | undefined>

/** With no pattern, the check is read from the text, unless the rule was only a reminder before. */
function statedBy({ text = '', project, persistence, ...patterns }: Fields, { check }: Partial<StatedRule>) {
  const given = Object.entries(patterns)
    .map(([name, lines = '']) => [name, lines.split('\n').filter((line) => line.trim())] as const)
    .filter(([, lines]) => lines.length)
  const { ask, before_finish } = check ?? {}
  const wasReminder = check && !Object.keys(check).length
  return {
    text,
    project: project || undefined,
    persistence: persistence || undefined,
    check: given.length || wasReminder ? { ...Object.fromEntries(given), ask, before_finish } : undefined,
  }
}

interface Props {
  title: string
  rule: Partial<StatedRule>
  save(stated: object): Promise<Explained>
}

/** A rule's text and check, which can be tried on the history before it is put in force. */
export function RuleDialog({ title, rule, save }: Props) {
  const { text, project, persistence, check = {} } = rule
  const patterns = Object.fromEntries(
    Object.entries(check).flatMap(([name, list]) => (Array.isArray(list) ? [[name, list.join('\n')]] : [])),
  )
  const [fields, setFields] = useState<Fields>({ text, project, persistence, ...patterns })
  const [tried, setTried] = useState<Partial<Loadable<Explained>>>({})
  const stated = statedBy(fields, rule)
  function change(name: string, value: string): void {
    setFields({ ...fields, [name]: value })
    setTried({})
  }
  const tryIt = () =>
    post<Explained>('/instructions', { ...stated, dry_run: true }).then(
      (data) => setTried({ data }),
      (error) => setTried({ error }),
    )
  const action = async () => `Rule ${(await save(stated)).id} is in force.`
  return (
    <Dialog title={title} verb="Put in force" working="Saving…" action={stated.text.trim() ? action : undefined}>
      <label class="field">
        Rule
        <textarea
          rows={2}
          value={fields.text ?? ''}
          onInput={({ currentTarget }) => change('text', currentTarget.value)}
        />
      </label>
      <div class="controls">
        <Select
          label="Holds in"
          choices={useProjectChoices(project)}
          value={fields.project}
          onChoose={(id) => change('project', id)}
        />
        <Select
          label="When broken"
          choices={LEVELS}
          value={fields.persistence}
          onChoose={(level) => change('persistence', level)}
        />
      </div>
      <details open={Object.keys(patterns).length > 0}>
        <summary>Its check, one pattern a line</summary>
        {Object.entries(NAMES).map(([name, label]) => (
          <label class="field">
            {label}
            <textarea
              rows={1}
              placeholder={CHECK_OPTIONS[name as keyof typeof NAMES][1]}
              value={fields[name] ?? ''}
              onInput={({ currentTarget }) => change(name, currentTarget.value)}
            />
          </label>
        ))}
      </details>
      <div>
        <button type="button" onClick={tryIt}>
          Try on the history
        </button>
      </div>
      {tried.data && <RuleEffects rule={tried.data} />}
      {tried.error && <Problem error={tried.error} />}
    </Dialog>
  )
}
