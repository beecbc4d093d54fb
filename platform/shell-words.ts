/** Any text as one word of a POSIX shell: `it's` is `'it'\''s'`. */
export const singleQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** The same, with quotes only where the text needs them. */
export const quotedIfNeeded = (text: string): string => (/^[\w@%+=:,./-]+$/.test(text) ? text : singleQuoted(text))
