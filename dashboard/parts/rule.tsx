import type { ComponentChildren } from 'preact'
import type { Explained, Suggestion } from '../../rules/schemas.js'
import { post } from '../api.js'
import { useProjectName } from '../state/projects.js'
import { useLanding } from '../state/visit.js'
import { RuleEffects } from './rule-effects.js'
import { Badge, Facts, type Parent, Prose } from './widgets.js'

const EFFECTS = { HIGH: 'Denies', MEDIUM: 'Asks', LOW: 'Notes' }
const SOURCES = {
  person: 'by you',
  agent: 'by an agent',
  file: 'from a file',
  transcript: 'as you once said',
  lesson: 'from a lesson',
}
const ROUTES = {
  accept: 'rules',
  decline: 'rules',
  edit: 'instructions',
  retire: 'instructions',
  restore: 'instructions',
}

export const changeRule = (id: string, action: keyof typeof ROUTES, body?: object): Promise<Explained> =>
  post(`/${ROUTES[action]}/${encodeURIComponent(id)}/${action}`, body)

function sourceOf({ source = 'person', origin, file }: Explained | Suggestion): string {
  if (origin) return `from ${origin.file}, line ${origin.lines[0]}`
  return file && source !== 'transcript' ? `from ${file}` : SOURCES[source]
}

interface Props extends Parent {
  rule: Explained | Suggestion
  facts?: ComponentChildren[]
  isTarget?: boolean
  isOnTrial?: boolean
}

/** A rule or a proposal. Its children are what can be done with it. */
export function RuleRow({ rule, facts = [], isTarget = false, isOnTrial, children }: Props) {
  const { id, text, project, folder, checks, persistence = 'HIGH' } = rule
  const nameOf = useProjectName()
  const isRetired = 'active' in rule && !rule.active
  return (
    <li ref={useLanding<HTMLLIElement>(isTarget)} class={isTarget ? 'rule marked' : 'rule'} tabIndex={-1}>
      <div class="story">
        <span class="subject">
          <b>
            <Prose text={text} />
          </b>
          {isRetired ? (
            <Badge>Retired</Badge>
          ) : (
            <Badge tone={checks.length ? 'accent' : 'plain'}>{checks.length ? EFFECTS[persistence] : 'Reminds'}</Badge>
          )}
        </span>
        {!isRetired && <RuleEffects rule={rule} isOnTrial={isOnTrial} />}
        <Facts
          items={[
            project ? nameOf(project) : 'every project',
            folder && `only in ${folder}`,
            sourceOf(rule),
            ...facts,
            <code>{id}</code>,
          ]}
        />
      </div>
      <div class="controls">{children}</div>
    </li>
  )
}
