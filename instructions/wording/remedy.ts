export const REMEDY_LEAD = ' What worked: '

/** "Never run `a`. What worked: `b`." gives "Never run `a`.", which stays the same when a new remedy is learned. */
export const withoutRemedy = (text: string): string => text.split(REMEDY_LEAD, 1)[0] ?? ''
