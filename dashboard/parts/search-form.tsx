import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Outcome } from '../../toolcall/observation.js'
import { sentenceCase } from '../format.js'
import { go, linkWith, type Place } from '../state/place.js'
import { visit } from '../state/visit.js'
import { CHECK_WORDS } from './steps.js'
import { type Choice, Select } from './widgets.js'

const OUTCOMES: Outcome[] = ['FAILURE', 'REFUSED', 'BLOCKED', 'ROLLED_BACK', 'SUCCESS', 'CANCELLED', 'UNKNOWN']
const PRESSURES = ['NORMAL', 'ELEVATED', 'HIGH', 'CRITICAL']
const COMMON_TOOLS = ['Bash', 'Read', 'Edit', 'Write', 'Grep', 'Glob', 'WebFetch']

const CHECKS: Choice[] = [
  ['', 'Any check state'],
  ...Object.entries(CHECK_WORDS).map(([state, [words]]): Choice => [state, `Check: ${words}`]),
]

const choicesOf = (name: string, values: string[]): Choice[] => [
  ['', `Any ${name}`],
  ...values.map((value): Choice => [value, sentenceCase(value)]),
]

/** A text box that belongs to the reader. Only Back or a link overwrites it, never a search that it started. */
function useTextBox(inAddress = '') {
  const ref = useRef<HTMLInputElement>(null)
  const submitted = useRef<string>()
  useLayoutEffect(() => {
    if (ref.current && inAddress !== submitted.current) ref.current.value = inAddress
    submitted.current = inAddress
  }, [inAddress])
  function submit(): string {
    submitted.current = ref.current?.value.trim() ?? ''
    return submitted.current
  }
  return { ref, submit }
}

export function SearchForm({ place, onRepeat }: { place: Place; onRepeat(): void }) {
  const [query, tool, failing] = [useTextBox(place.query), useTextBox(place.tool), useTextBox(place.failing)]
  function search(changes: Place): void {
    const wanted = { query: query.submit(), tool: tool.submit(), failing: failing.submit(), ...changes }
    // The same words give no new address, and there may be new calls.
    if (linkWith(wanted) === linkWith({}) && !place.offset) onRepeat()
    else go(wanted)
  }
  useLayoutEffect(() => {
    if (visit.get().isNew) query.ref.current?.focus()
  }, [])
  function submit(event: Event): void {
    event.preventDefault()
    search({})
  }
  return (
    <search>
      <form class="controls search" onSubmit={submit}>
        <input ref={query.ref} type="search" aria-label="Search" placeholder="A command, an error or a question" />
        <button type="submit" class="primary">
          Search
        </button>
        <input ref={tool.ref} list="tools" aria-label="Tool" placeholder="Any tool" />
        <datalist id="tools">
          {COMMON_TOOLS.map((name) => (
            <option value={name} />
          ))}
        </datalist>
        <Select
          label="Outcome"
          choices={choicesOf('outcome', OUTCOMES)}
          value={place.outcome}
          onChoose={(outcome) => search({ outcome })}
        />
        <Select
          label="Context pressure"
          choices={choicesOf('pressure', PRESSURES)}
          value={place.pressure}
          onChoose={(pressure) => search({ pressure })}
        />
        <Select label="Check state" choices={CHECKS} value={place.check} onChoose={(check) => search({ check })} />
        <input ref={failing.ref} aria-label="Failing test" placeholder="Failing test or lint rule" />
      </form>
    </search>
  )
}
