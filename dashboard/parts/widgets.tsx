import { type ComponentChildren, toChildArray } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { visible } from '../format.js'
import { type Loadable, reloadAll } from '../state/data.js'

export interface Parent {
  children?: ComponentChildren
}

export type Tone = 'plain' | 'good' | 'warn' | 'bad' | 'accent'

export const Badge = ({ tone = 'plain', children }: Parent & { tone?: Tone }) => (
  <span class={`badge ${tone}`}>{children}</span>
)

/** A sentence whose backticked parts are set as code. */
export const Prose = ({ text }: { text: string }) => (
  <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>
)

/** Short facts on one line, with a dot between them. Empty ones are left out. */
export const Facts = ({ items }: { items: ComponentChildren[] }) => (
  <span class="facts">
    {items.filter(Boolean).map((item) => (
      <span>{item}</span>
    ))}
  </span>
)

function useTitle(title: string): void {
  useLayoutEffect(() => {
    document.title = `${visible(title)} · advisor`
  }, [title])
}

/** A page's title, with a line below it and its controls beside it. */
export function PageHead({ title, about, children }: Parent & { title: string; about?: ComponentChildren }) {
  useTitle(title)
  return (
    <div class="heading">
      <div class="titles">
        <h1>{title}</h1>
        {about && <p class="muted">{about}</p>}
      </div>
      {toChildArray(children).length > 0 && <div class="controls">{children}</div>}
    </div>
  )
}

export const SectionHead = ({ title, children }: Parent & { title: string }) => (
  <div class="heading">
    <h2>{title}</h2>
    {children}
  </div>
)

/** Stands in for a whole page. */
export function Notice({ title, text, children }: Parent & { title: string; text: string }) {
  useTitle(title)
  return (
    <div class="card notice">
      <h1>{title}</h1>
      <p>
        <Prose text={text} />
      </p>
      {children}
    </div>
  )
}

/** Stands in for a list or a chart, and says what would fill it. */
export const Nothing = ({ text }: { text: string }) => (
  <p class="nothing">
    <Prose text={text} />
  </p>
)

export const EmptyCard = ({ text }: { text: string }) => (
  <div class="card">
    <Nothing text={text} />
  </div>
)

/** A card of rows, or what would fill it. */
export const List = ({ label, empty = '', children }: Parent & { label: string; empty?: string }) =>
  toChildArray(children).length ? (
    <ol class="card list" aria-label={label}>
      {children}
    </ol>
  ) : (
    <EmptyCard text={empty} />
  )

export const Problem = ({ error }: { error: Error }) => (
  <p class="error" role="alert">
    <Prose text={error.message} />
  </p>
)

export const Progress = ({ children }: Parent) => (
  <p class="progress" role="status">
    {children}
  </p>
)

interface LoadedProps<Data> {
  from: Loadable<Data>
  waiting?: string
  children(data: Data): ComponentChildren
}

/** Its children once their data is there; until then that it is loading, or why it failed. */
export function Loaded<Data>({ from: { data, error }, waiting = 'Loading…', children }: LoadedProps<Data>) {
  if (data) return <>{children(data)}</>
  if (!error) return <Progress>{waiting}</Progress>
  return (
    <div class="card failed">
      <Problem error={error} />
      <button type="button" onClick={reloadAll}>
        Try again
      </button>
    </div>
  )
}

export type Choice = readonly [value: string, name: string]

interface SelectProps {
  label: string
  choices: readonly Choice[]
  /** Missing or unknown: the first choice. */
  value: string | undefined
  onChoose(value: string): void
}

export function Select({ label, choices, value, onChoose }: SelectProps) {
  const [chosen, name = ''] = choices.find(([one]) => one === value) ?? choices[0] ?? []
  return (
    <select
      aria-label={label}
      title={visible(name)}
      value={chosen}
      onChange={({ currentTarget }) => onChoose(currentTarget.value)}
    >
      {choices.map(([one, text]) => (
        <option key={one} value={one}>
          {text}
        </option>
      ))}
    </select>
  )
}

/** All columns but the first hold numbers. */
export const Table = ({ label, heads, rows }: { label: string; heads: string[]; rows: ComponentChildren[][] }) => (
  <div class="scrolls">
    <table aria-label={label}>
      <thead>
        <tr>
          {heads.map((head) => (
            <th scope="col">{head}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells) => (
          <tr>
            {cells.map((cell) => (
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </div>
)
