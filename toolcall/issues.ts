import type { ZodError } from 'zod'

const MAX_ISSUES = 3

/** What is wrong with an input, in one line that names the fields and repeats none of their values. */
export const describeIssues = ({ issues }: ZodError): string =>
  issues
    .slice(0, MAX_ISSUES)
    .map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message))
    .join('; ')
