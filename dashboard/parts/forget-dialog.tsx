import type { ForgetPlan } from '../../daemon/data/forget-plan.js'
import type { ForgetResult } from '../../daemon/routes/forget.js'
import { counted } from '../../stats/text.js'
import type { LessonSummary } from '../../toolcall/lesson.js'
import { post } from '../api.js'
import { useData } from '../state/data.js'
import { useProjectName } from '../state/projects.js'
import { Dialog } from './dialog.js'
import { Loaded, Prose } from './widgets.js'

function Losses({ lesson, plan }: { lesson: LessonSummary; plan: ForgetPlan }) {
  const nameOf = useProjectName()
  return (
    <>
      <p>This erases from the disk, for good:</p>
      <ul>
        {plan.projects.map(({ id, calls }) => (
          <li>
            {counted(calls, 'call')} in <b>{nameOf(id)}</b>
          </li>
        ))}
        {plan.lessons
          .filter(({ id }) => id !== lesson.id)
          .map(({ subject }) => (
            <li>
              the lesson on <Prose text={subject} />, which rests on the same calls
            </li>
          ))}
        {plan.feedback > 0 && <li>your {lesson.flagged ? 'flag and its note' : lesson.muted ? 'mute' : 'feedback'}</li>}
      </ul>
      {plan.projects.length > 1 && <p>The lesson is about this machine, so its calls lie in several projects.</p>}
      {lesson.actions.includes('mute') && <p class="muted">To silence it and keep the history, mute it instead.</p>}
    </>
  )
}

export function ForgetDialog({ lesson }: { lesson: LessonSummary }) {
  const request = { ids: [lesson.id] }
  const plan = useData(() => post<ForgetPlan>('/forget/plan', request), lesson.id)
  async function erase(): Promise<string> {
    const { forgotten, projects } = await post<ForgetResult>('/forget', request)
    const where = projects ? ` in ${counted(projects.length, 'project')}` : ''
    return `Forgot the lesson on ${lesson.subject}, and erased ${counted(forgotten, 'call')}${where}.`
  }
  return (
    <Dialog
      title="Forget this lesson?"
      verb={plan.data ? `Erase ${counted(plan.data.calls, 'call')}` : 'Erase'}
      working="Erasing…"
      danger
      action={plan.data && erase}
    >
      <p class="named">
        <Prose text={lesson.subject} />
      </p>
      <Loaded from={plan} waiting="Finding its calls…">
        {(found) => <Losses lesson={lesson} plan={found} />}
      </Loaded>
    </Dialog>
  )
}
