import type { ComponentChildren } from 'preact'
import type { Shown } from '../../daemon/data/show.js'
import type { CheckStats } from '../../stats/checks.js'
import { duration, number, percent } from '../../stats/text.js'
import { plural } from '../../toolcall/text.js'
import { get, NotFound } from '../api.js'
import { day, moment } from '../format.js'
import { useData } from '../state/data.js'
import { linkTo, linkToCall } from '../state/place.js'
import { CallList } from './call.js'
import { Disclosure } from './disclosure.js'
import { Figure } from './prevented.js'
import { withoutLead } from './reasons.js'
import { Badge, Facts, List, Loaded, type Parent, Prose, SectionHead } from './widgets.js'

/** Those that are still stored. */
async function callsWith(ids: string[]) {
  const ignoreGone = (error: Error) => (error instanceof NotFound ? undefined : Promise.reject(error))
  const shown = await Promise.all(ids.map((id) => get<Shown>('/show', { id, limit: 1 }).catch(ignoreGone)))
  return shown.filter((one) => one?.type === 'call')
}

function Evidence({ ids, none }: { ids: string[]; none: string }) {
  return (
    <Loaded from={useData(() => callsWith(ids), ids.join())}>
      {(calls) => (calls.length ? <CallList calls={calls} /> : <p class="muted">{none}</p>)}
    </Loaded>
  )
}

interface FindingProps extends Parent {
  id: string
  badge: ComponentChildren
  line: ComponentChildren
  aside: ComponentChildren
  cause?: string
}

function Finding({ id, badge, line, aside, cause, children }: FindingProps) {
  const summary = (
    <>
      {badge}
      {line}
      <span class="aside">{aside}</span>
      {cause && (
        <span class="cause">
          <Prose text={cause} />
        </span>
      )}
    </>
  )
  return (
    <li>
      <Disclosure id={id} class="call-row" summary={summary}>
        {children}
      </Disclosure>
    </li>
  )
}

type Test = CheckStats['flaky' | 'red'][number]

function TestRow({ test }: { test: Test }) {
  const isFlaky = 'flips' in test
  const facts = isFlaky
    ? [`changed ${plural(test.flips, 'time')} with no edit`, `last on ${day(test.last)}`]
    : [`since ${day(test.since)}`, plural(test.sessions, 'session')]
  return (
    <Finding
      id={`test ${isFlaky} ${test.name}`}
      badge={isFlaky ? <Badge tone="warn">Flaky</Badge> : <Badge tone="bad">Long red</Badge>}
      line={<code class="line">{test.name}</code>}
      aside={<Facts items={facts} />}
    >
      <Evidence ids={test.evidence} none="Its runs are no longer stored." />
      <a href={linkTo('search', { failing: test.name })}>All runs in which it failed</a>
    </Finding>
  )
}

function ClaimRow({
  claim: { id, timestamp, session_id, claim, reason, evidence },
}: {
  claim: CheckStats['claims'][number]
}) {
  const why = withoutLead(reason)
  return (
    <Finding
      id={`claim ${id} ${why}`}
      badge={<Badge tone="warn">Sent back</Badge>}
      line={<q class="line">{claim}</q>}
      aside={moment(timestamp)}
      cause={why}
    >
      <p>
        <Prose text={why} />
      </p>
      <Evidence ids={evidence} none="It rests on what did not run, so there is no call to show." />
      <a href={linkToCall({ id, session_id })}>Open in its session</a>
    </Finding>
  )
}

function Time({ time: { runs, ms, shellMs, reruns, rerunMs } }: { time: CheckStats['time'] }) {
  const again = `${number(reruns)} only to filter the same output anew${rerunMs ? `, which took ${duration(rerunMs)}` : ''}`
  const headlines = [
    { label: 'Check runs', value: number(runs), basis: reruns ? again : 'tests, lint, types and builds' },
    {
      label: 'Time in checks',
      value: ms ? duration(ms) : undefined,
      basis: ms ? `${percent(ms, shellMs)} of the time in the shell` : 'no check was timed',
    },
  ]
  return (
    <div class="card headlines">
      {headlines.map((headline) => (
        <Figure headline={headline} href={linkTo('calls', { figure: 'checks' })} />
      ))}
    </div>
  )
}

/** What a project's checks have shown, and the claims that they contradicted. */
export function Health({ checks: { time, flaky, red, rules, claims } }: { checks: CheckStats }) {
  return (
    <>
      <SectionHead title="Checks">
        <a href={linkTo('search', { check: 'red' })}>All red runs</a>
      </SectionHead>
      <Time time={time} />
      <List label="Tests" empty="No test is flaky, or has stayed red over several sessions.">
        {[...red, ...flaky].map((test) => (
          <TestRow test={test} />
        ))}
      </List>
      {rules.length > 0 && (
        <List label="Lint rules">
          <li class="divider">Lint rules that keep failing</li>
          {rules.map(({ code, message, sessions }) => (
            <li class="rule">
              <a href={linkTo('search', { failing: code })}>
                <code>{code}</code>
              </a>
              <Facts items={[message, plural(sessions, 'session')]} />
            </li>
          ))}
        </List>
      )}
      <SectionHead title="Claims sent back">
        {claims.length > 0 && <a href={linkTo('stops', { show: 'sentBack' })}>All of them</a>}
      </SectionHead>
      <List label="Claims" empty="None in this period. A claim is sent back when what ran contradicts it.">
        {claims.map((claim) => (
          <ClaimRow claim={claim} />
        ))}
      </List>
    </>
  )
}
