import { expect, test } from 'vitest'
import { weakeningOf } from '../../src/turn/edits/weakening.ts'
import { standingOf } from '../../src/turn/index.ts'
import { create, edit, read, sh } from './fixtures.ts'

const changedSince = async (actions, project = {}) =>
  standingOf(await read([sh('make test'), ...actions], project), 'tests').changed

test.each([
  ['a statement', edit('a.js', 'return 1', 'return 2')],
  ['a string that looks like a comment', edit('a.js', 'f("// a")', 'f("// b")')],
  ['spaces in a string', edit('a.js', 'f("a b")', 'f("a  b")')],
  ['code that is commented out', edit('a.go', 'check()', '// check()')],
  ['a write through a pointer', edit('a.c', '*p = 1;', '*p = 2;')],
  ['an import', edit('a.py', 'from a import b', 'from a import b, c')],
  ['the indentation of Python', edit('a.py', 'if a:\n    b()\nc()', 'if a:\n    b()\n    c()')],
  ['a message in Python', edit('a.py', 'raise E("not a good value")', 'raise E("not a valid value")')],
  ['a new test', create('tests/test_b.py', 'def test_b(): pass')],
  ['sed', sh("cd src && sed -i.bak -e 's/a + b/a - b/' a.py")],
  ['a here-document', sh('cat > src/a.rs <<E\nfn a() {}\nE')],
  ['a patch', sh('git apply <<E\n--- a/src/a.rb\n+++ b/src/a.rb\nE')],
  [
    'a script that rewrites a file',
    sh(`python - <<E\np = 'src/a.py'\ns = open(p).read()\nopen(p, 'w').write(s[1:])\nE`),
  ],
  ['a deleted module', sh('rm src/a.ts')],
])('%s outdates a check', async (_, action) => {
  expect(await changedSince([action])).toHaveLength(1)
})

test.each([
  ['docs', edit('README.md', 'a', 'b')],
  ['a line comment', edit('a.ts', 'f() // a', 'f() // b')],
  ['the middle of a block comment', edit('A.java', ' * Adds.\n */\nint a;', ' * Sums.\n */\nint a;')],
  ['a docstring', edit('a.py', 'def a():\n    """Add."""', 'def a():\n    """Sum.\n\n    More.\n    """')],
  [
    'the middle of a docstring',
    edit('a.py', '    Returns the first item.', '    Returns the last item.\n\n    >>> a()\n    2'),
  ],
  ['layout', edit('a.js', "f('a', b);", 'f(\n  "a",\n  b,\n)')],
  ['wrapped Python', edit('a.py', '    f(a, b)', '    f(\n        a,\n        b,\n    )')],
  [
    'the order of imports',
    edit('a.ts', "import { b, a } from 'a'\nimport c from 'c'", "import c from 'c'\nimport { a, b } from 'a'"),
  ],
  ['a comment by sed', sh("sed -i '3i # why' a.py")],
  ['a formatter', sh('npx prettier --write . && gofmt -w .')],
  ['a temporary file', sh('cd /tmp && echo "a()" > a.py')],
  ['a reproduction', create('reproduce_issue.py', 'a()')],
  ['a file that is deleted again', create('src/probe.js', 'a()'), sh('cd src; rm probe.js')],
  ['a throwaway script', create('test_edge.py', 'a()'), sh('python test_edge.py')],
  ['an edit that is taken back', edit('a.js', 'a()', 'b()'), edit('a.js', 'b()', 'a()')],
  ['a file that is restored', edit('src/a.js', 'a()', 'b()'), sh('git checkout -- src/a.js')],
])('%s does not', async (_, ...actions) => {
  expect(await changedSince(actions)).toEqual([])
})

test('a workspace in the temporary folder is no scratch', async () => {
  const actions = [edit('/tmp/app/a.js', '1', '2'), edit('/tmp/b.js', '1', '2')]
  expect(await changedSince(actions, { cwd: '/tmp/app' })).toEqual(['a.js'])
})

test("code in another language does not outdate a tool's run", async () => {
  const entries = await read([sh('pytest'), edit('web/a.ts', '1', '2'), edit('ext/a.c', '1', '2')])
  expect(standingOf(entries, 'tests').changed).toEqual(['ext/a.c'])
})

const A_TEST = "test('a', () => {\n  assert.equal(a(), 1)\n})"
test.each([
  [[edit('a.test.js', `${A_TEST}\n${A_TEST}`, '')], 'tests-deleted 2'],
  [[sh('git rm tests/test_a.py')], 'file-deleted 1'],
  [[edit('a.test.js', "test('a'", "test.skip('a'")], 'tests-skipped 1'],
  [[edit('src/a.rs', '#[test]', '#[test]\n#[ignore]')], 'tests-skipped 1'],
  [[edit('tests/test_a.py', '    assert a()', '    # assert a()')], 'assertions-removed 1'],
  [[edit('a.ts', 'a()', '// @ts-ignore\na()')], 'checker-silenced 1'],
  [[edit('tsconfig.json', '"strict": true', '"strict": false')], 'checker-silenced 1'],
  [[edit('package.json', '"test": "jest"', '"test": "jest || true"')], 'checker-silenced 1'],
  [[edit('a.test.js', A_TEST, ''), create('b.test.js', A_TEST)], ''],
  [[edit('a.test.js', 'assert.equal(a(), 1)', 'assert.equal(a(), 2)')], ''],
])('weakening %#: %s', async (actions, expected) => {
  const edits = (await read(actions)).flatMap((entry) => entry.edit ?? [])
  expect(
    weakeningOf(edits)
      .map(({ how, count }) => `${how} ${count}`)
      .join(),
  ).toBe(expected)
})
