export interface SecretPattern {
  kind: string
  /** Global. The secret is the group named `secret`, or else the whole match. */
  pattern: RegExp
  /** Known by its own form, rather than by the name or place it stands in. */
  certain: boolean
}

export const SECRET_PATTERNS: SecretPattern[] = [
  { kind: 'github-token', certain: true, pattern: /\bgh[pousr]_[A-Za-z0-9]{20,}/dg },
]
