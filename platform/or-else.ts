/** What `attempt` gives, or `otherwise` if it throws. */
export function orElse<Value>(otherwise: Value, attempt: () => Value): Value {
  try {
    return attempt()
  } catch {
    return otherwise
  }
}
