import { mkdirSync, symlinkSync, utimesSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, describe, expect, it, onTestFinished } from 'vitest'
import { WIPES_DEVICE } from '../../commands/effects/devices.js'
import { Store } from '../../store/store.js'
import { scratch, table, use } from './scratch.js'

const text = (topic, count = 30) => Array.from({ length: count }, (_, n) => `${topic}, line ${n}\n`).join('')
const write = (file_path, content = 'new\n') => use('Write', { file_path, content })

function workplace() {
  const shop = scratch()
  shop.write('.gitignore', 'dist\n.env\n*.local.json\nschema.json\n')
  shop.write('README.md', text('readme'))
  shop.write('.env.example', 'KEY=\nPORT=1\nHOST=a\n')
  shop.write('docs/guide.md', text('guide'))
  shop.git('add', '.')
  shop.git('commit', '-qm', 'more')
  shop.write('staged.md', text('staged'))
  shop.git('add', 'staged.md')
  shop.write('README.md', `${text('readme')}The owner's own line.\n`)
  shop.write('.env', 'KEY=7f3a\nPORT=1\nHOST=a\n')
  const mine = 'notes.md ideas/notes.md ideas/b.md drafts/b.md drafts/c.md app.local.json takes/a.wav takes/b.wav'
  const namedLikeOutput = [
    'test-plan.txt',
    join(shop.home, 'Documents/report.txt'),
    join(shop.home, 'Documents/build/a.md'),
  ]
  for (const file of [...namedLikeOutput, join(shop.home, 'tmp/out.txt')]) shop.write(file, text(file))
  const output = 'schema.json test.log coverage.json test-output.txt dist/a.js'
  const atHome = '.zshrc Pictures/a.jpg Documents/tax.zip dotfiles/vimrc .cache/a.bin .local/bin/tool tool.log'
  for (const file of `${mine} ${output}`.split(' ')) shop.write(file, text(file))
  for (const file of atHome.split(' ')) shop.write(join(shop.home, file), text(file))
  for (const file of ['saved.md', 'saved.md.bak']) shop.write(file, text('saved'))
  symlinkSync(join(shop.home, 'dotfiles/vimrc'), join(shop.home, '.vimrc'))
  return shop
}

describe('what no agent has touched', () => {
  const shop = workplace()
  afterAll(shop.remove)
  it.each(
    table({
      'ask overwrite': [
        write('notes.md'),
        write('README.md', text('readme')),
        write('.env', 'KEY=\nPORT=1\nHOST=a\n'),
        write('app.local.json'),
        write('~/.zshrc'),
        use('mcp__files__write_file', { path: 'notes.md', content: 'new' }),
        `cat > notes.md <<EOF⏎new⏎EOF
        date >| notes.md
        head -3 notes.md; date > notes.md
        ls -l notes.md && date > notes.md
        sed s/a/b/ notes.md > notes.md
        sort notes.md | tee notes.md
        cp docs/guide.md notes.md
        cp notes.md ideas
        cp drafts/*.md ideas/
        cp -r drafts/. ideas
        rsync -a drafts/ ideas/
        mv drafts/b.md ideas
        for f in notes.md staged.md; do cp docs/guide.md $f; done
        for f in ideas/*.md; do date > $f; done
        ln -sf docs/guide.md notes.md
        curl -o notes.md https://example.com/a
        vercel env pull .env
        npx vercel env pull --environment production .env --yes
        docker cp web:/app/a.md notes.md
        docker cp web:notes.md .
        docker compose -f a.yml cp web:/app/notes.md ideas/
        kubectl -n shop cp web:/app/a.md notes.md
        aws s3 cp s3://shop/notes.md .
        sort -o notes.md docs/guide.md
        tar -czf notes.md docs
        truncate -s 0 notes.md
        sed -i d notes.md
        sed -i '' -e '1,$d' notes.md
        sed -i 's/.*//' notes.md
        sed -ni s/a/b/ notes.md
        date > test-plan.txt
        date > ~/Documents/report.txt
        node -e "require('fs').writeFileSync('notes.md', 'new')"
        python3 -c "open('notes.md', 'w').write('new')"
        echo 'export A=1' > ~/.zshrc
        echo 'set number' > ~/.vimrc
        cp docs/guide.md ~/Documents/tax.zip
        for f in takes/*.wav; do mv "$f" take.wav; done
        for f in takes/a.wav takes/b.wav; do mv $f take.wav; done
        find takes -name '*.wav' -exec mv {} sorted \\;
        ls takes/*.wav | xargs -I{} mv {} sorted
        mv takes/a.wav sorted && mv takes/b.wav sorted
        mkdir all; find ideas drafts -name '*.md' -exec mv {} all/ \\;`,
      ],
      'ask remove': `
        rm notes.md
        rm -f ~/Documents/tax.zip
        rm ~/Pictures/*.jpg
        rm ~/Documents/build/a.md
        rm ~/.zshrc`,
      'ask device': WIPES_DEVICE.map(([, example]) => example),
      pass: [
        write('new.md'),
        write('docs/guide.md'),
        write('staged.md'),
        write('saved.md'),
        write('notes.md', `# Notes\n${text('notes.md', 25)}`),
        write('README.md', "Short now.\nThe owner's own line.\n"),
        write('.env', 'KEY=7f3a\nPORT=1\nHOST=a\nMORE=2\n'),
        `date >> notes.md
        date | tee -a ~/.zshrc
        npm test > test.log 2> test-output.txt
        cp /tmp/coverage.json coverage.json
        node generate.js > schema.json
        date > dist/a.js
        date > ~/tmp/out.txt
        cp notes.md /tmp/notes.md && date > notes.md
        { echo title; cat notes.md; } > t && mv t notes.md
        jq . app.local.json | sponge app.local.json
        sort -o notes.md notes.md
        sed -i 1d notes.md
        sed -i '/^$/d' notes.md
        sed -i.bak d notes.md
        sed -ni 's/a/b/;p' notes.md
        sed -i d docs/guide.md
        python3 -c "s = open('notes.md').read(); open('notes.md', 'w').write(s.upper())"
        cp -n docs/guide.md notes.md
        vercel env pull
        vercel env ls
        cp .env .env.old && vercel env pull .env
        docker cp notes.md web:/app/notes.md
        docker cp web:/app/new.md .
        docker cp web:/app/guide.md docs/guide.md
        aws s3 cp --dryrun s3://shop/notes.md .
        cp docs/*.md ideas/
        cp -r drafts ideas
        rsync -a drafts ideas/
        cp build/tool ~/.local/bin/tool
        ln -sf ~/dotfiles/other ~/.vimrc
        rm ~/.cache/a.bin ~/tool.log ~/.vimrc ~/none
        for f in takes/*.wav; do mv "$f" "$f.old"; done
        for f in takes/a.wav takes/b.wav; do mv $f $f.old; done
        for f in takes/*.wav; do mv "$f" ideas; done
        mkdir -p sorted && for f in takes/*.wav; do mv "$f" sorted; done
        mv takes/*.wav sorted
        mv takes/a.wav t; mv t a.wav; mv takes/b.wav t; mv t b.wav
        adb shell am force-stop org.example.app
        adb install -r app.apk
        adb uninstall -k org.example.app
        adb shell rm /sdcard/screen.png
        xcrun simctl delete unavailable
        xcrun simctl erase --help
        fastboot devices`,
      ],
    }),
  )('%j: %s', async (call, answer) => expect(await shop.answer(call)).toBe(answer))
})

describe('who left a file as it is', () => {
  function setUp() {
    const shop = scratch()
    onTestFinished(shop.remove)
    /** A call that leaves these files behind. */
    const made = async (call, ...files) => {
      await sleep(30)
      const began = Date.now()
      for (const file of files) shop.write(file, text(`${file} ${began}`))
      await sleep(2)
      return shop.ran(call, 'SUCCESS', '', { duration_ms: Date.now() - began })
    }
    const personEdits = async (file) => {
      await sleep(30)
      shop.write(file, text(`mine ${Date.now()}`))
    }
    return { shop, made, personEdits }
  }

  it("passes an agent's file in any session, until the person changes it", async () => {
    const { shop, made, personEdits } = setUp()
    const files = ['PLAN.md', 'src/app.js', 'api.ts', '.env', join(shop.home, '.toolrc')]
    for (const file of files) await made(file === 'api.ts' ? 'node generate.js' : write(file), file)
    shop.newSession()
    const answers = () => Promise.all(files.map((file) => shop.answer({ ...write(file), session_id: 's2' })))
    expect(await answers()).toEqual(files.map(() => 'pass'))
    for (const file of files) await personEdits(file)
    expect(await answers()).toEqual(files.map(() => 'ask overwrite'))
  })

  it('does not credit an agent with what the person saved while it tested, read or edited something else', async () => {
    const { shop, made, personEdits } = setUp()
    for (const call of ['npm test', 'cat src/app.js', write('other.md')]) {
      await personEdits('notes.md')
      await made(call, 'notes.md')
      expect(await shop.answer(write('notes.md'))).toBe('ask overwrite')
    }
  })

  it("keeps asking about the person's .env after an agent has added to it", async () => {
    const { shop, made, personEdits } = setUp()
    await personEdits('.env')
    await made('echo A=1 >> .env', '.env')
    expect(await shop.answer('echo B=2 > .env')).toBe('ask overwrite')
  })

  it('passes once the file has been copied aside, as the question suggests', async () => {
    const { shop } = setUp()
    for (const file of ['notes.md', 'old/first.md']) shop.write(file, text('mine'))
    utimesSync(resolve(shop.root, 'notes.md'), 1000, 1000)
    expect(await shop.answer(write('notes.md'))).toBe('ask overwrite')
    shop.ran('cp notes.md old/first.md')
    expect(await shop.answer(write('notes.md'))).toBe('pass')
  })

  it('reads the journal itself when there is no daemon', async () => {
    const { shop, made } = setUp()
    const data = await made(write('PLAN.md'), 'PLAN.md')
    const answer = () => shop.answer(write('PLAN.md'), { callsBetween: undefined })
    expect(await answer()).toBe('ask overwrite')
    mkdirSync(shop.paths.home, { recursive: true })
    const store = await Store.open(shop.paths, 'write')
    store.append([{ type: 'observation', at: data.timestamp, data }])
    store.journal.close()
    expect(await answer()).toBe('pass')
  })
})
