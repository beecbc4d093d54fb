import type { Explained } from '../../rules/schemas.js'
import type { Prevented } from '../../stats/schema.js'
import { plural } from '../../toolcall/text.js'
import { get, post } from '../api.js'
import { Dialog, openDialog } from '../parts/dialog.js'
import { ProposalList } from '../parts/proposals.js'
import { changeRule, RuleRow } from '../parts/rule.js'
import { RuleDialog } from '../parts/rule-dialog.js'
import { perform, reportFailure } from '../parts/toast.js'
import { List, Loaded, PageHead, Prose, SectionHead } from '../parts/widgets.js'
import { useData } from '../state/data.js'
import { linkTo, type Place, scopeOf } from '../state/place.js'

const RETIRED_SHOWN = 20

interface RowProps {
  rule: Explained
  stops: Prevented['rules']
  /** The id that the link points to. */
  target?: string
}

/** An edit gives a rule a new id. */
const idsOf = ({ id, earlier = [] }: Explained): string[] => [id, ...earlier]

const restore = (id: string) => changeRule(id, 'restore').then(() => `Rule ${id} is in force again.`)

function historyOf({ rule, stops }: RowProps) {
  const ids = idsOf(rule)
  const link = (show: 'held' | 'consented', words: string) => {
    const count = stops.reduce((all, one) => all + (ids.includes(one.id) ? one[show] : 0), 0)
    return count > 0 && <a href={linkTo('stops', { show, rules: ids.join() })}>{`${words} ${plural(count, 'time')}`}</a>
  }
  const { repeats } = rule
  return [
    link('held', 'held'),
    link('consented', 'asked and allowed'),
    repeats && `said again ${plural(repeats, 'time')}`,
  ]
}

function RetireDialog({ rule: { id, text } }: { rule: Explained }) {
  const action = () => changeRule(id, 'retire').then(() => ({ text: `Retired rule ${id}.`, undo: () => restore(id) }))
  return (
    <Dialog title="Retire this rule?" verb="Retire" working="Retiring…" danger action={action}>
      <p class="named">
        <Prose text={text} />
      </p>
      <p>It will stop no call, and sessions will not be told of it.</p>
    </Dialog>
  )
}

function Actions({ rule }: { rule: Explained }) {
  const { id, file, active } = rule
  const save = (stated: object) => changeRule(id, 'edit', stated)
  if (file) return <span class="muted">Change it in its file</span>
  return active ? (
    <>
      <button type="button" onClick={() => openDialog(<RuleDialog title="Edit this rule" rule={rule} save={save} />)}>
        Edit
      </button>
      <button type="button" class="danger" onClick={() => openDialog(<RetireDialog rule={rule} />)}>
        Retire
      </button>
    </>
  ) : (
    <button type="button" onClick={() => perform(() => restore(id)).catch(reportFailure)}>
      Restore
    </button>
  )
}

const Rule = (props: RowProps) => (
  <RuleRow rule={props.rule} isTarget={idsOf(props.rule).includes(props.target ?? '')} facts={historyOf(props)}>
    <Actions rule={props.rule} />
  </RuleRow>
)

async function rulesAt(place: Place) {
  const [{ instructions: all }, { rules: stops }] = await Promise.all([
    get<{ instructions: Explained[] }>('/instructions'),
    get<Prevented>('/stats/prevented', scopeOf(place)),
  ])
  const edited = new Set(all.flatMap(({ earlier = [] }) => earlier))
  const here = all.filter(({ project = place.project }) => (place.project ?? project) === project).reverse()
  return {
    all,
    stops,
    inForce: here.filter(({ active, expires }) => active && !(expires && Date.parse(expires) < Date.now())),
    retired: here
      .filter(({ id, active }) => !active && !edited.has(id))
      .filter((rule, index) => index < RETIRED_SHOWN || idsOf(rule).includes(place.rule ?? '')),
  }
}

export function RulesView({ place }: { place: Place }) {
  const { project, rule: target } = place
  const standing = useData(() => rulesAt(place), location.hash)
  const { all = [], inForce = [], retired = [], stops = [] } = standing.data ?? {}
  const rows = (rules: Explained[]) =>
    rules.map((rule) => <Rule key={`${rule.id} ${rule.project}`} rule={rule} stops={stops} target={target} />)
  const isMissing = target && ![...inForce, ...retired].some((rule) => idsOf(rule).includes(target))
  const adding = <RuleDialog title="Add a rule" rule={{ project }} save={(stated) => post('/instructions', stated)} />
  return (
    <>
      <PageHead title="Rules" about="In force now: your own, and those in a project's file.">
        <button type="button" onClick={() => openDialog(adding)}>
          Add a rule
        </button>
      </PageHead>
      <Loaded from={standing}>
        {() => (
          <>
            {isMissing && <p class="banner">The rule that this link points to is not among these.</p>}
            <List label="In force" empty="No rule is in force here.">
              {rows(inForce)}
            </List>
          </>
        )}
      </Loaded>
      <SectionHead title="Proposals" />
      <ProposalList key={project} project={project} rules={all} />
      {retired.length > 0 && <SectionHead title="Retired" />}
      {retired.length > 0 && <List label="Retired">{rows(retired)}</List>}
    </>
  )
}
