import { afterAll, describe, expect, it } from 'vitest'
import { FAKE_TOKEN, scratch, table, use } from './scratch.js'

describe('a search of a folder', () => {
  const shop = scratch()
  afterAll(shop.remove)
  shop.write('.env', `PORT=3000\nGITHUB_TOKEN=${FAKE_TOKEN}\n`)
  shop.write('.env.example', 'MAIL_PASSWORD=swordfish\n')
  shop.write('apps/api/.env.production', 'DB_PASSWORD=swordfish\n')
  shop.write('config/secrets.yml', 'smtp_password: swordfish\n')
  shop.git('add', 'config')
  const grep = (pattern, more = {}) => use('Grep', { pattern, output_mode: 'content', ...more })

  it.each(
    table({
      'ask credentials': [
        String.raw`grep -rn GITHUB .
        grep -Ri github_token
        grep -r 'TODO\|GITHUB' . | head
        grep -rE '^[[:upper:]_]+=' --exclude-dir=node_modules .
        grep -r -A1 PORT .
        grep -rv zzz .
        cd apps && grep -rh DB_ .
        rg -uu GITHUB
        find . -type f | xargs grep GITHUB
        find . -type f -not -path './node_modules/*' -exec grep -n GITHUB {} +
        rg --hidden --no-ignore GITHUB
        rg --hidden DB_PASSWORD
        rg smtp
        git grep smtp`,
        grep('DB_PASSWORD'),
      ],
      pass: [
        `grep -rn TODO .
        grep -rn PORT .
        grep -rn MAIL_PASSWORD .
        grep -r 'TODO|GITHUB' .
        grep -rn GITHUB src lib
        grep -rl GITHUB .
        find . -type f | xargs grep -l GITHUB
        find src -type f | xargs grep GITHUB
        find . -name '*.js' -exec grep GITHUB {} +
        find . -type f ! -name '.env*' | xargs grep GITHUB
        find . -type f -not -path '*/.*' | xargs grep GITHUB
        grep -rn GITHUB --include='*.js' .
        grep -rn GITHUB --exclude='.env*' .
        grep -rn DB_PASSWORD --exclude-dir=apps .
        grep -rn GITHUB . | wc -l
        grep -rn GITHUB . | grep -v .env
        rg GITHUB
        rg --hidden GITHUB
        rg smtp -t js
        ls | rg smtp
        git grep DB_PASSWORD`,
        grep('GITHUB'),
        grep('DB_PASSWORD', { glob: '*.ts' }),
        grep('DB_PASSWORD', { output_mode: 'files_with_matches' }),
      ],
    }),
  )('%j: %s', async (call, answer) => expect(await shop.answer(call)).toBe(answer))

  it('names the file and not the secret', async () =>
    expect(await shop.reason('grep -r GITHUB .')).toMatch(/would print a secret from `\.env`\.(?!.*ghp_)/))
})

describe('a line that writes and then commits', () => {
  const shop = scratch()
  afterAll(shop.remove)
  shop.write('lib/old.js', `const token = '${FAKE_TOKEN}'\n`)
  shop.git('add', '.')
  shop.git('commit', '-qm', 'old')
  shop.write('../outside.txt', FAKE_TOKEN)

  it.each(
    table({
      'deny secret': `echo 'token=${FAKE_TOKEN}' > ci.cfg && git add ci.cfg && git commit -m x
        printf '%s' ${FAKE_TOKEN} >> src/app.js; git commit -am x
        cat > src/a.js <<'EOF'⏎const t = '${FAKE_TOKEN}'⏎EOF⏎git add -A && git commit -m x
        echo ${FAKE_TOKEN} | tee src/a.txt && git add src && git commit
        T=${FAKE_TOKEN}; cd src && echo $T > a.txt && git add . && git commit
        sed -i 's/one/${FAKE_TOKEN}/' src/app.js && git commit -m x src/app.js
        python3 -c "open('a.txt','w').write('${FAKE_TOKEN}')" && git add . && git commit
        cp ../outside.txt src && git add . && git commit
        cp ../outside.txt a.txt && git add . && git commit
        echo ${FAKE_TOKEN} > .env && git add -f .env && git commit`,
      'ask secret': `gh auth token > a.txt && git add . && git commit
        echo "key=$STRIPE_SECRET_KEY" > a.txt && git add . && git commit`,
      pass: `echo ${FAKE_TOKEN} > .env && git add . && git commit
        echo ${FAKE_TOKEN} > a.txt && git commit -am x
        echo ${FAKE_TOKEN} > a.txt && git add src && git commit
        echo ${FAKE_TOKEN} > /tmp/a.txt && git add . && git commit
        git add . && git commit; echo ${FAKE_TOKEN} > a.txt
        echo ${FAKE_TOKEN} > a.txt && echo a.txt >> .gitignore && git add . && git commit
        echo ${FAKE_TOKEN} > a.txt && echo clean > a.txt && git add . && git commit
        sed -i 's/${FAKE_TOKEN}/gone/' lib/old.js && git commit -am x
        git mv lib/old.js b.js && git commit
        mv lib/old.js b.js && git add -A && git commit
        echo 'token=$NPM_TOKEN' > a.txt && git add . && git commit`,
    }),
  )('%j: %s', async (call, answer) => expect(await shop.answer(call)).toBe(answer))
})
