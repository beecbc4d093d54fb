import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { createStore } from '../state/store.js'
import { type Done, perform, reportFailure, toast } from './toast.js'
import { type Parent, Problem, Progress } from './widgets.js'

/** Kept outside the views, so that it outlasts the row that opened it. */
const dialog = createStore<VNode | undefined>(undefined)

export const openDialog = dialog.set
const closeDialog = () => dialog.set(undefined)

export const DialogHost = () => dialog.use() ?? null

interface Props extends Parent {
  title: string
  /** The words on the button that goes ahead, and those shown while it runs. */
  verb: string
  working: string
  danger?: boolean
  /** Missing while there is nothing to go ahead with. */
  action?: () => Promise<Done>
}

/** A modal question. It has an entry of its own in the history, so that Back closes it. */
export function Dialog({ title, verb, working, danger, action, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null)
  const [{ busy, error }, setState] = useState<{ busy?: boolean; error?: Error }>({})

  useLayoutEffect(() => {
    const element = ref.current
    toast.set(undefined)
    element?.showModal()
    history.pushState({ ...history.state, dialog: true }, '')
    addEventListener('popstate', closeDialog)
    return () => {
      removeEventListener('popstate', closeDialog)
      element?.close()
      if (history.state?.dialog) history.back()
    }
  }, [])

  function submit(event: Event): void {
    event.preventDefault()
    if (!action || busy) return
    setState({ busy: true })
    // The action goes on if the dialog is closed, and the toast then tells its end.
    perform(action).then(
      () => ref.current && closeDialog(),
      (failure) => (ref.current ? setState({ error: failure }) : reportFailure(failure)),
    )
  }

  return (
    <dialog ref={ref} aria-labelledby="dialog-title" onCancel={closeDialog}>
      <form onSubmit={submit}>
        <h2 id="dialog-title">{title}</h2>
        {children}
        {error && <Problem error={error} />}
        <div class="controls">
          {busy && <Progress>{working}</Progress>}
          <button type="button" onClick={closeDialog}>
            {busy ? 'Close' : 'Cancel'}
          </button>
          <button type="submit" class={danger ? 'primary danger' : 'primary'} aria-disabled={!action || busy}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  )
}
