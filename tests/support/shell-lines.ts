import fc from 'fast-check'

const PIECES =
  String.raw`git rm cat find xargs sudo ssh bash eval echo env kill rsync npx parallel push reset clean -c -rf -exec
  --hard --delete ::: {} ; ; && || | | & ( ) { } $( ) < > >> <<E E 2>&1 ' ' " " \ $A A=1 * .. / ~ . .env src token= set
  password for in do done if then fi # é`.split(/\s+/)

/** Command lines made of the words that the readers care about, most of them malformed. Never to be run. */
export const shellLines = fc
  .array(fc.tuple(fc.constantFrom(...PIECES, '`', '${', '\n'), fc.constantFrom(' ', ' ', ' ', '')), { maxLength: 30 })
  .map((pairs) => pairs.flat().join(''))
