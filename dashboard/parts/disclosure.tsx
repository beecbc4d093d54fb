import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { isOpen, setOpen, useLanding } from '../state/visit.js'
import type { Parent } from './widgets.js'

interface Props extends Parent {
  /** What the visit remembers it by. */
  id: string
  class: string
  summary: ComponentChildren
  /** A link led here: it starts open, marked and focused. */
  isTarget?: boolean
}

/** Its children exist only while it is open. */
export function Disclosure({ id, class: name, summary, isTarget = false, children }: Props) {
  const [, redraw] = useState({})
  const landing = useLanding<HTMLElement>(isTarget)
  const open = isOpen(id) ?? isTarget
  function toggle(event: Event): void {
    event.preventDefault()
    setOpen(id, !open)
    redraw({})
  }
  return (
    <details open={open}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button, for the keyboard too */}
      <summary ref={landing} class={name} aria-current={isTarget || undefined} onClick={toggle}>
        {summary}
      </summary>
      {open && <div class="inside">{children}</div>}
    </details>
  )
}
