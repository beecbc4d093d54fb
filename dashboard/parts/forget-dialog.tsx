import type { ForgetPlan } from '../../daemon/data/forget-plan.js'
import type { ForgetResult } from '../../daemon/routes/forget.js'
import { plural } from '../../toolcall/text.js'
import { post } from '../api.js'
import { useData } from '../state/data.js'
import { useProjectName } from '../state/projects.js'
import { Dialog } from './dialog.js'
import { Loaded, Prose } from './widgets.js'

interface Props {
  kind: 'lesson' | 'recipe'
  id: string
  name: string
  /** What the person has said about it, which goes too. */
  feedback?: 'mute' | 'flag and its note'
  canMute: boolean
}

function Losses({ id, feedback, canMute, plan }: Props & { plan: ForgetPlan }) {
  const nameOf = useProjectName()
  return (
    <>
      <p>This erases from the disk, for good:</p>
      <ul>
        {plan.projects.map(({ id: project, calls }) => (
          <li>
            {plural(calls, 'call')} in <b>{nameOf(project)}</b>
          </li>
        ))}
        {plan.lessons
          .filter((lesson) => lesson.id !== id)
          .map(({ subject }) => (
            <li>
              the lesson on <Prose text={subject} />, which rests on the same calls
            </li>
          ))}
        {plan.claims > 0 && <li>{plural(plan.claims, 'claim')} judged by these calls</li>}
        {(feedback || plan.feedback > 0) && <li>your {feedback ?? 'feedback'}</li>}
      </ul>
      {plan.projects.length > 1 && <p>The lesson is about this machine, so its calls lie in several projects.</p>}
      {canMute && <p class="muted">To silence it and keep the history, mute it instead.</p>}
    </>
  )
}

export function ForgetDialog(props: Props) {
  const { kind, id, name } = props
  const request = { ids: [id] }
  const plan = useData(() => post<ForgetPlan>('/forget/plan', request), id)
  async function erase(): Promise<string> {
    const { forgotten, projects } = await post<ForgetResult>('/forget', request)
    const where = projects ? ` in ${plural(projects.length, 'project')}` : ''
    const what = kind === 'lesson' ? `lesson on ${name}` : `recipe “${name}”`
    return `Forgot the ${what}, and erased ${plural(forgotten, 'call')}${where}.`
  }
  return (
    <Dialog
      title={`Forget this ${kind}?`}
      verb={plan.data ? `Erase ${plural(plan.data.calls, 'call')}` : 'Erase'}
      working="Erasing…"
      danger
      action={plan.data && erase}
    >
      <p class="named">
        <Prose text={name} />
      </p>
      <Loaded from={plan} waiting="Finding its calls…">
        {(found) => <Losses {...props} plan={found} />}
      </Loaded>
    </Dialog>
  )
}
