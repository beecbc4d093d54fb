import { reloadAll } from '../state/data.js'
import { createStore } from '../state/store.js'
import { Prose } from './widgets.js'

export const toast = createStore<{ text: string; failed?: boolean } | undefined>(undefined)

/** Runs an action, says what it did, and shows the page as it then stands. */
export async function perform(action: () => Promise<string>): Promise<void> {
  try {
    toast.set({ text: await action() })
  } finally {
    reloadAll()
  }
}

export const reportFailure = ({ message }: Error): void => toast.set({ text: message, failed: true })

/** What the last action did. It stays until it is dismissed or the reader moves on. */
export function Toast() {
  const shown = toast.use()
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={shown.failed ? 'toast bad' : 'toast'}>
          <p>
            <Prose text={shown.text} />
          </p>
          <button type="button" onClick={() => toast.set(undefined)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  )
}
