import type { LessonList, LessonSummary } from '../../../toolcall/lesson.js'
import type { Feedback } from '../../../toolcall/maintenance.js'
import { counted } from '../../stats/text.js'
import { get, post } from '../api.js'
import { box, type Child, fill, h, span } from '../dom.js'
import { failure } from './widgets.js'

const MAX_NOTE_LENGTH = 2000

/** Asks in a modal dialog, and tells whether the person went ahead. */
function confirmed(title: string, body: Child, action: string): Promise<boolean> {
  const cancel = h('button', { type: 'button', onclick: () => dialog.close() }, 'Cancel')
  const buttons = box('controls', cancel, h('button', { className: 'primary', value: action }, action))
  const dialog = h('dialog', { ariaLabel: title }, h('form', { method: 'dialog' }, h('h2', {}, title), body, buttons))
  document.body.appendChild(dialog).showModal()
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove()
      resolve(dialog.returnValue === action)
    }
  })
}

/** `changed` is given the lesson as it stands afterwards, or nothing if it is gone. */
export function lessonActions(lesson: LessonSummary, changed: (now?: LessonSummary) => void): HTMLElement {
  const { id, muted, flagged, occurrences } = lesson
  const status = h('div', { role: 'status' })

  async function change(path: string, request: object): Promise<void> {
    fill(status, span('muted', 'Working…'))
    try {
      await post(path, request)
      changed((await get<LessonList>('/stats/lessons', { id })).lessons[0])
    } catch (error) {
      fill(status, failure(error))
    }
  }
  const tell = (action: Feedback['action'], note?: string) => change('/feedback', { action, target: id, note })

  async function flag(): Promise<void> {
    const note = h('input', {
      ariaLabel: 'Why',
      placeholder: 'Why (optional; the agent is told)',
      maxLength: MAX_NOTE_LENGTH,
    })
    const text = h('p', {}, 'Advisor will ask you before every such call, and deny it where nobody can be asked.')
    if (await confirmed('Flag as harmful?', [text, note], 'Flag')) await tell('flag', note.value || undefined)
  }

  async function forget(): Promise<void> {
    const text = `This erases the ${counted(occurrences, 'call')} behind it from the disk, and cannot be undone. To stop its warnings and keep the history, mute it.`
    if (await confirmed('Forget this lesson?', h('p', {}, text), 'Erase')) await change('/forget', { ids: [id] })
  }

  return box(
    'controls',
    h('button', { onclick: () => tell(muted ? 'unmute' : 'mute') }, muted ? 'Unmute' : 'Mute'),
    h('button', { onclick: flagged ? () => tell('unflag') : flag }, flagged ? 'Unflag' : 'Flag as harmful'),
    h('button', { className: 'danger', onclick: forget }, 'Forget'),
    status,
  )
}
