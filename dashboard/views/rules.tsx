import type { Consolidation, Explained, Suggestion } from '../../rules/schemas.js'
import type { Prevented } from '../../stats/schema.js'
import { counted } from '../../stats/text.js'
import { get, post } from '../api.js'
import { Dialog, openDialog } from '../parts/dialog.js'
import { RuleDialog } from '../parts/rule-dialog.js'
import { RuleEffects } from '../parts/rule-effects.js'
import { perform, reportFailure } from '../parts/toast.js'
import { Badge, Facts, Loaded, Nothing, PageHead, type Parent, Prose, SectionHead } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { type Place, scopeOf } from '../state/place.js'
import { useProjectName } from '../state/projects.js'
import { useLanding } from '../state/visit.js'

const MAX_PROPOSALS = 200
const EFFECTS = { HIGH: 'Denies', MEDIUM: 'Asks', LOW: 'Notes' }
const SOURCES = {
  person: 'by you',
  agent: 'by an agent',
  file: 'from a file',
  transcript: 'as you once said',
  lesson: 'from a lesson',
}

const pathOf = (base: string, id: string, action: string) => `/${base}/${encodeURIComponent(id)}/${action}`
const retire = (id: string) => post(pathOf('instructions', id, 'retire'))

interface RowProps extends Parent {
  rule: Explained | Suggestion
  facts: unknown[]
  isTarget?: boolean
}

function RuleRow({ rule, facts, isTarget = false, children }: RowProps) {
  const { id, text, project, checks, persistence = 'HIGH', source = 'person' } = rule
  const nameOf = useProjectName()
  return (
    <li ref={useLanding<HTMLLIElement>(isTarget)} class={isTarget ? 'rule marked' : 'rule'} tabIndex={-1}>
      <div class="story">
        <span class="subject">
          <b>
            <Prose text={text} />
          </b>
          <Badge tone={checks.length ? 'accent' : 'plain'}>{checks.length ? EFFECTS[persistence] : 'Reminds'}</Badge>
        </span>
        <RuleEffects rule={rule} />
        <Facts
          items={[
            project ? nameOf(project) : 'every project',
            SOURCES[source],
            ...facts.filter(Boolean).map(String),
            <code>{id}</code>,
          ]}
        />
      </div>
      <div class="controls">{children}</div>
    </li>
  )
}

function Proposal({ rule }: { rule: Suggestion }) {
  const { id } = rule
  const settle = (request: () => Promise<unknown>, done: string) => () =>
    perform(() => request().then(() => done)).catch(reportFailure)
  async function saveEdited(stated: object): Promise<Explained> {
    const added = await post<Explained>('/instructions', stated)
    if (added.id !== id) await retire(id)
    return added
  }
  return (
    <RuleRow rule={rule} facts={[rule.source === 'file' && rule.file]}>
      <button
        type="button"
        class="primary"
        onClick={settle(() => post(pathOf('rules', id, 'accept')), `Rule ${id} is in force.`)}
      >
        Accept
      </button>
      <button
        type="button"
        onClick={() => openDialog(<RuleDialog title="Edit this proposal" rule={rule} save={saveEdited} />)}
      >
        Edit
      </button>
      <button type="button" onClick={settle(() => retire(id), `Declined ${id}. It will not be proposed again.`)}>
        Decline
      </button>
    </RuleRow>
  )
}

function InForce({ rule, held, isTarget }: { rule: Explained; held?: number; isTarget: boolean }) {
  const { id, text, repeats } = rule
  const save = (stated: object) => post<Explained>(pathOf('instructions', id, 'edit'), stated)
  const retiring = (
    <Dialog
      title="Retire this rule?"
      verb="Retire"
      working="Retiring…"
      danger
      action={() => retire(id).then(() => `Retired rule ${id}.`)}
    >
      <p class="named">
        <Prose text={text} />
      </p>
      <p>It will stop no call, and sessions will not be told of it.</p>
    </Dialog>
  )
  return (
    <RuleRow
      rule={rule}
      isTarget={isTarget}
      facts={[held && `held ${counted(held, 'time')}`, repeats && `said again ${counted(repeats, 'time')}`]}
    >
      <button type="button" onClick={() => openDialog(<RuleDialog title="Edit this rule" rule={rule} save={save} />)}>
        Edit
      </button>
      <button type="button" class="danger" onClick={() => openDialog(retiring)}>
        Retire
      </button>
    </RuleRow>
  )
}

const List = ({ count, empty, children }: Parent & { count: number; empty: string }) =>
  count ? (
    <ol class="card list">{children}</ol>
  ) : (
    <div class="card">
      <Nothing text={empty} />
    </div>
  )

async function rulesInForce(place: Place) {
  const [{ instructions }, { rules: held }] = await Promise.all([
    get<{ instructions: Explained[] }>('/instructions'),
    get<Prevented>('/stats/prevented', scopeOf(place)),
  ])
  const holds = ({ active, expires, project = place.project }: Explained) =>
    active && !(expires && Date.parse(expires) < Date.now()) && (place.project ?? project) === project
  return { rules: instructions.filter(holds).reverse(), held }
}

export function RulesView({ place }: { place: Place }) {
  const { project } = place
  const standing = useData(() => rulesInForce(place), location.hash)
  const waiting = useData(() => get<Consolidation>('/rules', { project, limit: MAX_PROPOSALS }), location.hash)
  const adding = <RuleDialog title="Add a rule" rule={{ project }} save={(stated) => post('/instructions', stated)} />
  return (
    <>
      <PageHead title="Rules" about="In force now. Those in a project's own file are changed there.">
        <button type="button" onClick={() => openDialog(adding)}>
          Add a rule
        </button>
      </PageHead>
      <Loaded from={standing}>
        {({ rules, held }) => (
          <>
            {place.rule && !rules.some(({ id }) => id === place.rule) && (
              <p class="banner">The rule that this link points to is not among these.</p>
            )}
            <List count={rules.length} empty="No rule is in force here.">
              {rules.map((rule) => (
                <InForce
                  key={rule.id}
                  rule={rule}
                  held={held.find(({ id }) => id === rule.id)?.held}
                  isTarget={rule.id === place.rule}
                />
              ))}
            </List>
          </>
        )}
      </Loaded>
      <SectionHead title="Proposals" />
      <Loaded from={waiting} waiting="Trying proposals on the history…">
        {({ suggestions }) => (
          <List
            count={suggestions.length}
            empty="None waits. They come from your corrections, from CLAUDE.md or AGENTS.md, and from mistakes that keep coming back."
          >
            {suggestions.map((rule) => (
              <Proposal key={rule.id} rule={rule} />
            ))}
          </List>
        )}
      </Loaded>
    </>
  )
}
