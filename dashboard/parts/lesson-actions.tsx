import { useState } from 'preact/hooks'
import { number } from '../../stats/text.js'
import type { LessonSummary } from '../../toolcall/lesson.js'
import type { Feedback } from '../../toolcall/maintenance.js'
import { post } from '../api.js'
import { Dialog, openDialog } from './dialog.js'
import { ForgetDialog } from './forget-dialog.js'
import { FLAG_EFFECT } from './lesson-words.js'
import { perform, reportFailure } from './toast.js'
import { Prose } from './widgets.js'

const MAX_NOTE_LENGTH = 2000
const DONE = { mute: 'Muted', unmute: 'Unmuted', flag: 'Flagged', unflag: 'Took the flag and its note off' }

async function giveFeedback({ id, subject }: LessonSummary, action: Feedback['action'], note?: string) {
  await post('/feedback', { action, target: id, note })
  return `${DONE[action]} the lesson on ${subject}.`
}

function FlagDialog({ lesson }: { lesson: LessonSummary }) {
  const [note, setNote] = useState('')
  const excess = note.length - MAX_NOTE_LENGTH
  const action = () => giveFeedback(lesson, 'flag', note.trim() || undefined)
  return (
    <Dialog title="Flag as harmful?" verb="Flag" working="Flagging…" action={excess > 0 ? undefined : action}>
      <p class="named">
        <Prose text={lesson.subject} />
      </p>
      <p>
        {FLAG_EFFECT} {lesson.muted && 'This ends its mute.'}
      </p>
      <label class="field">
        Why (optional; the agent is told)
        <textarea rows={3} value={note} onInput={({ currentTarget }) => setNote(currentTarget.value)} />
      </label>
      {excess > 0 && (
        <p class="error" role="alert">
          A note has at most {number(MAX_NOTE_LENGTH)} characters. This one has {number(note.length)}.
        </p>
      )}
    </Dialog>
  )
}

/** Offers only what the daemon says would have an effect. */
export function LessonActions({ lesson }: { lesson: LessonSummary }) {
  const muting = lesson.actions.find((action) => action === 'mute' || action === 'unmute')
  const flagging = lesson.actions.find((action) => action === 'flag' || action === 'unflag')
  const tell = (action: Feedback['action']) => perform(() => giveFeedback(lesson, action)).catch(reportFailure)
  const flag = () => (flagging === 'flag' ? openDialog(<FlagDialog lesson={lesson} />) : tell('unflag'))
  const feedback = lesson.flagged ? 'flag and its note' : lesson.muted ? 'mute' : undefined
  const forgetting = (
    <ForgetDialog kind="lesson" id={lesson.id} name={lesson.subject} feedback={feedback} canMute={muting === 'mute'} />
  )
  return (
    <div class="controls">
      {muting && (
        <button type="button" onClick={() => tell(muting)}>
          {muting === 'mute' ? 'Mute' : 'Unmute'}
        </button>
      )}
      {flagging && (
        <button type="button" onClick={flag}>
          {flagging === 'flag' ? 'Flag as harmful' : 'Unflag'}
        </button>
      )}
      <button type="button" class="danger" onClick={() => openDialog(forgetting)}>
        Forget
      </button>
    </div>
  )
}
