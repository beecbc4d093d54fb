import { Fault } from '../toolcall/fault.js'

const DEFAULT_PORT = 5001

/** The loopback port, from a flag or else the environment. Zero takes a free one. */
export function portFrom(flag?: string): number {
  const stated = flag ?? (process.env.ADVISOR_PORT || String(DEFAULT_PORT))
  if (/^\d{1,5}$/.test(stated) && Number(stated) <= 65_535) return Number(stated)
  throw new Fault(
    'invalid_port',
    `${flag ? '--port' : 'ADVISOR_PORT'} must be a number from 0 to 65535, not "${stated}".`,
  )
}
