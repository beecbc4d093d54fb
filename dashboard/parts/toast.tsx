import { reloadAll } from '../state/data.js'
import { createStore } from '../state/store.js'
import { Prose } from './widgets.js'

/** A sentence that says what an action did, and how to take it back if that can be done. */
export type Done = string | { text: string; undo(): Promise<string> }

export const toast = createStore<{ text: string; failed?: boolean; undo?(): Promise<string> } | undefined>(undefined)

/** Runs an action, says what it did, and shows the page as it then stands. */
export async function perform(action: () => Promise<Done>): Promise<void> {
  try {
    const done = await action()
    toast.set(typeof done === 'string' ? { text: done } : done)
  } finally {
    reloadAll()
  }
}

export const reportFailure = ({ message }: Error): void => toast.set({ text: message, failed: true })

/** What the last action did. It stays until it is dismissed or the reader moves on. */
export function Toast() {
  const shown = toast.use()
  const undo = shown?.undo
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={shown.failed ? 'toast bad' : 'toast'}>
          <p>
            <Prose text={shown.text} />
          </p>
          {undo && (
            <button type="button" onClick={() => perform(undo).catch(reportFailure)}>
              Undo
            </button>
          )}
          <button type="button" onClick={() => toast.set(undefined)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  )
}
