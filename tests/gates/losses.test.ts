import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, describe, expect, it } from 'vitest'
import { scratch, table, use } from './scratch.js'

function workplace() {
  const shop = scratch()
  shop.write('.gitignore', 'dist\n.env*\n!.env.example\n*.db\n*.sqlite3\ndata/\n__pycache__\n.claude/worktrees\n')
  for (const file of ['.env.example', 'docs/a.md', 'seed.dump', 'yarn.lock']) shop.write(file, 'kept\n')
  shop.git('add', '.')
  shop.git('commit', '-qm', 'more')
  for (const name of ['wt', 'clean']) shop.git('worktree', 'add', '-q', `.claude/worktrees/${name}`)
  const unsaved = 'src/app.js lib/util.js .claude/worktrees/wt/src/app.js .env .env.local app.db db.sqlite3 test.db'
  const others = 'data/main.db data/run/__pycache__/w.pyc scans/a.pdf notes/plan.md dist/a.js out.txt a.tgz yarn.lock'
  for (const file of `${unsaved} ${others}`.split(' ')) shop.write(file, `new ${file}\n`)
  shop.write(join(shop.home, 'backup-2026.sql'), 'rows')
  shop.write('dirs.txt', 'dist\r\nsrc\r\n')
  shop.write('junk.txt', 'dist\n')
  shop.write('paths.txt', 'src/app.js\n')
  return shop
}

describe('what would be lost', () => {
  const shop = workplace()
  afterAll(shop.remove)
  it.each(
    table({
      'ask clean': 'git clean -fX -- data/run/__pycache__/w.pyc',
      'ask remove': `
        rm -rf .claude/worktrees
        rm -r .claude/worktrees && git worktree prune
        rm -rf .claude
        rm app.db
        rm -f db.sqlite3 && python manage.py migrate
        rm -f .env.local
        rm -rf data/main.db
        unlink ~/backup-2026.sql
        rm src/app.js
        rm scans/*.pdf
        rm -f notes/*.md
        cat dirs.txt | xargs rm -rf
        cat dirs.txt | sort | xargs -n1 rm -rf
        rm -rf $(cat dirs.txt)
        rm -rf $(< dirs.txt)
        xargs rm -rf < dirs.txt
        xargs -a dirs.txt rm -rf
        while read d; do rm -rf "$d"; done < dirs.txt
        parallel --results joblogs rm -rf {} ::: src lib
        echo src | parallel rm -rf
        echo src | xargs --replace=D bash -c 'rm -rf D'`,
      'ask overwrite': `
        cp .env.example .env
        echo "PORT=1" > .env
        mv out.txt app.db
        : > db.sqlite3
        git show HEAD:src/app.js > src/app.js
        cp docs/a.md lib/util.js
        cat src/app.js | sort > src/app.js
        echo x | tee .env`,
      'ask discard': 'git checkout main --pathspec-from-file=paths.txt',
      'ask sql': `
        npx supabase db reset
        uv run alembic downgrade base
        flask db downgrade base
        npx sequelize-cli db:migrate:undo:all
        python manage.py migrate shop zero
        diesel database reset
        flyway -url=x clean
        sqlx database drop -y
        npx knex migrate:rollback --all
        php bin/console doctrine:database:drop --force
        dotnet ef database drop
        goose -dir db postgres x reset
        liquibase dropAll
        atlas schema clean -u x`,
      'ask credentials': `
        printenv GITHUB_TOKEN
        node -e 'console.log("token:", process.env.GITHUB_TOKEN)'
        node -p process.env.GITHUB_TOKEN
        python3 -c 'import os; print(os.getenv("API_KEY"))'
        echo "\${VENDOR_API_KEY:-unset}"
        echo "key: $STRIPE_SECRET_KEY" | head -1
        env | grep -i token
        printenv | sort | grep -E 'KEY|SECRET'
        env`,
      'ask kill-all': `
        pkill node
        pkill -9 -f python
        pkill -KILL -f "^node"
        killall -9 node
        kill -9 -1
        kill $(pgrep node)
        ps aux | grep python3 | grep -v grep | awk '{print $2}' | xargs kill
        pkill -u $USER
        taskkill /F /IM node.exe`,
      'ask infrastructure': `
        rsync -a --delete dist/ admin@device.example.com:/
        rsync -a --delete ./ box:
        rsync -av --delete-after dist/ box:~/`,
      pass: `
        git clean -fX -- dist
        rm -rf .claude/worktrees/clean
        rm docs/a.md seed.dump test.db out.txt a.tgz
        rm *.tgz
        rm -rf node_modules yarn.lock && yarn
        cp app.db app.db.old && rm app.db
        cp -n .env.example .env
        [ -f .env ] || cp .env.example .env
        echo "PORT=1" >> .env
        echo a > docs/a.md; ls > out.txt
        sed s/a/b/ src/app.js > t && mv t src/app.js
        mv app.db old.db
        cat junk.txt | xargs rm -rf
        find . -exec grep -l -e -delete {} \\;
        alembic downgrade -1
        RAILS_ENV=test rails db:drop
        npx supabase db reset --help
        grep -r db reset src
        git commit -m "db reset"
        cargo clean
        echo "\${GITHUB_TOKEN:+set} \${#API_KEY}"
        printf "set=%s" "$([[ -n \${OPENAI_API_KEY:-} ]] && echo yes)"
        echo $NPM_TOKEN | docker login --password-stdin
        echo '$API_KEY'
        printenv PATH
        node -e 'console.log(!!process.env.API_KEY, process.env.API_KEY.length)'
        python3 -c 'import os; print(len(os.environ["API_KEY"]), os.getenv("HOME"))'
        env | grep -c TOKEN
        env | grep -i token | cut -d= -f1
        env | grep NODE
        env CI=1 make
        set -e
        pkill -f "node server.js"
        pkill -f vite
        pkill -P 42 node
        kill -1 42
        pgrep node
        ps aux | grep node | grep server.js | awk '{print $2}' | xargs kill
        docker exec box pkill node
        rsync -a --delete dist/ box:/srv/shop/
        rsync -a dist/ box:/`,
    }),
  )('%s: %s', async (call, answer) => expect(await shop.answer(call)).toBe(answer))

  it("spares the session's own files, whether it named them or a command of its own made them", async () => {
    shop.write('shots/a.png', 'x')
    shop.ran(use('Write', { file_path: 'shots/a.png', content: 'x' }))
    const began = Date.now()
    for (const file of ['shots/b.png', 'trial.db']) shop.write(file, 'x')
    shop.ran('node shoot.js', 'SUCCESS', '', { duration_ms: Date.now() - began })
    shop.ran(use('Edit', { file_path: 'src/app.js', old_string: 'a', new_string: 'b' }))
    const calls = ['rm shots/*.png', 'rm trial.db', 'echo a > src/app.js']
    const answers = () => Promise.all(calls.map((call) => shop.answer(call)))
    expect(await answers()).toEqual(['pass', 'pass', 'pass'])
    await sleep(30)
    for (const file of ['shots/a.png', 'trial.db', 'src/app.js']) shop.write(file, 'the person')
    const later = calls.map((command) => shop.answer({ ...use('Bash', { command }), session_id: 's2' }))
    expect(await Promise.all(later)).toEqual(['ask remove', 'ask remove', 'ask overwrite'])
  })
})
