import { useState } from 'preact/hooks'
import type { Explained, Suggestion } from '../../rules/schemas.js'
import { plural } from '../../toolcall/text.js'
import { post } from '../api.js'
import { useProposals } from '../state/proposals.js'
import { openDialog } from './dialog.js'
import { changeRule, RuleRow } from './rule.js'
import { RuleDialog } from './rule-dialog.js'
import { type Done, perform, reportFailure } from './toast.js'
import { List, Loaded, Problem, Progress, Prose } from './widgets.js'

interface Props {
  rule: Suggestion
  isOnTrial: boolean
  onDecline(isDeclined: boolean): void
}

function Proposal({ rule, isOnTrial, onDecline }: Props) {
  const { id } = rule
  const accept = () => changeRule(id, 'accept').then(() => `Rule ${id} is in force.`)
  async function undo(): Promise<string> {
    await changeRule(id, 'restore')
    onDecline(false)
    return `${id} is proposed again.`
  }
  async function decline(): Promise<Done> {
    await changeRule(id, 'decline')
    onDecline(true)
    return { text: `Declined ${id}. It will not be proposed again.`, undo }
  }
  async function saveEdited(stated: object): Promise<Explained> {
    const added = await post<Explained>('/instructions', stated)
    // The edited rule stands, whatever has become of the proposal.
    if (added.id !== id) await decline().catch(() => {})
    return added
  }
  return (
    <RuleRow rule={rule} isOnTrial={isOnTrial}>
      <button type="button" class="primary" onClick={() => perform(accept).catch(reportFailure)}>
        Accept
      </button>
      <button
        type="button"
        onClick={() => openDialog(<RuleDialog title="Edit this proposal" rule={rule} save={saveEdited} />)}
      >
        Edit
      </button>
      <button type="button" onClick={() => perform(decline).catch(reportFailure)}>
        Decline
      </button>
    </RuleRow>
  )
}

/** What waits for the person's word. Those among `rules` have had it. */
export function ProposalList({ project, rules }: { project?: string; rules: Explained[] }) {
  const [declined, setDeclined] = useState<Record<string, boolean>>({})
  const isOpen = ({ id }: Suggestion) => !declined[id] && !rules.some((rule) => rule.id === id)
  return (
    <Loaded from={useProposals(project)}>
      {({ suggestions, isPartial, error, more, unread = [] }) => (
        <>
          {unread.map((sentence) => (
            <p class="banner">{sentence}</p>
          ))}
          {(suggestions.some(isOpen) || !isPartial) && (
            <List
              label="Proposals"
              empty="None waits. They come from your corrections, from CLAUDE.md or AGENTS.md, and from mistakes that keep coming back."
            >
              {suggestions.filter(isOpen).map((rule) => (
                <Proposal
                  key={rule.id}
                  rule={rule}
                  isOnTrial={isPartial}
                  onDecline={(isDeclined) => setDeclined((last) => ({ ...last, [rule.id]: isDeclined }))}
                />
              ))}
            </List>
          )}
          {isPartial && <Progress>Looking through the history for more…</Progress>}
          {error && <Problem error={error} />}
          {more && (
            <p class="muted">
              <Prose text={`${plural(more, 'more proposal')} will follow once these are settled.`} />
            </p>
          )}
        </>
      )}
    </Loaded>
  )
}
