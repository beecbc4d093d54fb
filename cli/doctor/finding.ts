/** The result of one check. Only a `fault` makes `doctor` fail. */
export interface Finding {
  check: string
  status: 'ok' | 'warning' | 'fault'
  message: string
  remedy?: string
}

export const findingsOf = (check: string) => ({
  ok: (message: string): Finding => ({ check, status: 'ok', message }),
  warning: (message: string, remedy: string): Finding => ({ check, status: 'warning', message, remedy }),
  fault: (message: string, remedy: string): Finding => ({ check, status: 'fault', message, remedy }),
})
