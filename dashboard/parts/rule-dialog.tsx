import { useState } from 'preact/hooks'
import { CHECK_OPTIONS } from '../../rules/requests/check-options.js'
import type { Explained } from '../../rules/schemas.js'
import type { StatedRule } from '../../toolcall/instruction.js'
import { post } from '../api.js'
import type { Loadable } from '../state/data.js'
import { Dialog } from './dialog.js'
import { useProjectChoices } from './header.js'
import { RuleEffects } from './rule-effects.js'
import { type Fields, fieldsOf, hasCheck, inFormWords, isCheckInDoubt, PATTERN_NAMES, statedBy } from './rule-form.js'
import { type Choice, Problem, Progress, Select } from './widgets.js'

const LEVELS: Choice[] = [
  ['', 'As its wording says'],
  ['HIGH', 'Deny'],
  ['MEDIUM', 'Ask me'],
  ['LOW', 'Note it, for a day'],
]
const OLD_CHECK: Choice[] = [
  ['keep', 'Keep the check: it still fits'],
  ['drop', 'Read a new check from the text'],
]

interface Props {
  title: string
  rule: Partial<StatedRule>
  save(stated: object): Promise<Explained>
}

/** A rule's text, check and examples, which can be tried on the history before it is put in force. */
export function RuleDialog({ title, rule, save }: Props) {
  const [fields, setFields] = useState<Fields>(fieldsOf(rule))
  const [tried, setTried] = useState<Partial<Loadable<Explained>>>({})
  const stated = statedBy(fields, rule)
  const isInDoubt = isCheckInDoubt(fields, rule)
  function change(name: string, value: string): void {
    setFields((last) => ({ ...last, [name]: value }))
    setTried({})
  }
  async function tryIt(): Promise<void> {
    const waiting = { loading: true }
    setTried(waiting)
    const result = await post<Explained>('/instructions', { ...stated, dry_run: true })
      .catch(inFormWords)
      .then(
        (data) => ({ data }),
        (error) => ({ error }),
      )
    // The form may have changed meanwhile.
    setTried((last) => (last === waiting ? result : last))
  }
  async function action(): Promise<string> {
    const { id, checks } = await save(stated).catch(inFormWords)
    return `Rule ${id} is in force.${checks.length ? '' : ' Nothing in it can be checked, so it only reminds.'}`
  }
  const field = (name: string, label: string, placeholder?: string) => (
    <label class="field">
      {label}
      <textarea
        rows={name === 'text' ? 2 : 1}
        placeholder={placeholder}
        value={fields[name] ?? ''}
        onInput={({ currentTarget }) => change(name, currentTarget.value)}
      />
    </label>
  )
  const isReady = stated.text.trim() && (!isInDoubt || fields.old_check)
  return (
    <Dialog title={title} verb="Put in force" working="Saving…" action={isReady ? action : undefined}>
      {field('text', 'Rule')}
      {isInDoubt && (
        <fieldset>
          <legend>The text has changed, and its check has not.</legend>
          {OLD_CHECK.map(([answer, label]) => (
            <label class="option">
              <input
                type="radio"
                name="old_check"
                checked={fields.old_check === answer}
                onChange={() => change('old_check', answer)}
              />
              {label}
            </label>
          ))}
        </fieldset>
      )}
      <div class="controls">
        <Select
          label="Holds in"
          choices={useProjectChoices(rule.project)}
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
      <details open={hasCheck(fieldsOf(rule))}>
        <summary>Its check, one pattern a line</summary>
        {Object.entries(PATTERN_NAMES).map(([name, label]) =>
          field(name, label, CHECK_OPTIONS[name as keyof typeof PATTERN_NAMES][1]),
        )}
        <label class="option">
          <input
            type="checkbox"
            checked={Boolean(fields.before_finish)}
            onChange={({ currentTarget }) => change('before_finish', currentTarget.checked ? 'on' : '')}
          />
          Before the end of a turn that changed files
        </label>
      </details>
      <details open={Boolean(rule.examples)}>
        <summary>Its examples, one a line</summary>
        {field('stops', 'It stops', 'a command, or PATH: TEXT for a write')}
        {field('allows', 'It allows')}
      </details>
      <div>
        <button type="button" onClick={tryIt}>
          Try on the history
        </button>
      </div>
      {tried.loading && <Progress>Trying it on the history…</Progress>}
      {tried.data && <RuleEffects rule={tried.data} />}
      {tried.error && <Problem error={tried.error} />}
    </Dialog>
  )
}
