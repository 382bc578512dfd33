// Loaded by every Node that a check starts. It has Jest, Vitest and node:test write the events that events.rs reads.
'use strict'
const fs = require('fs')
const path = require('path')
const Module = require('module')

const TAKEN = 'REASONING_TESTS_TAKEN'
// Tests replace these, or the whole file system.
const { openSync, writeSync } = fs
const { stringify } = JSON
let request, events

function emit(event, fields) {
  events ??= openSync(request.events, 'a')
  writeSync(events, stringify({ event, process: process.pid, ...fields }, (_, it) => (typeof it === 'string' ? Buffer.from(it).toString() : it)) + '\n')
}

// From here on, any runner below this process is some test's own business.
function take() {
  const isFree = !(TAKEN in process.env)
  process.env[TAKEN] = '1'
  return isFree
}

// A rerun goes on to the check's next command, though tests have failed.
function forgive() {
  if (request.only.length) process.on('exit', () => (process.exitCode = 0))
}

// Gives the rank of the next test of that name.
function rankIn(counts, name) {
  counts.set(name, (counts.get(name) ?? 0) + 1)
  return String(counts.get(name)).padStart(9)
}

const fromRoot = (file) => path.relative(request.root, path.resolve(file)).split(path.sep).join('/')
const nameOf = (file, titles) => `${fromRoot(file)}::${titles.join(' > ')}`
const fileOf = (name) => path.join(request.root, name.split('::')[0])
const wantedFiles = () => [...new Set(request.only.map(fileOf))].filter((file) => fs.existsSync(file))
const said = (error) => (error?.stack?.includes(error.message) ? error.stack : `${error?.message ?? error}\n${error?.stack ?? ''}`)

// Runners join a test's titles with spaces or with arrows. One with a hidden secret in it stands for any.
function wantedTitles() {
  const titles = request.only.map((name) => name.slice(name.indexOf('::') + 2))
  const pattern = (title) => title.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/ > /g, ' (?:> )?').replace(/\\\[\w+ hidden\\\]/g, '.*')
  return `(?:${titles.map(pattern).join('|')})$`
}

// Until their file has ended, tests with one name cannot be told apart, and count as the first.
const jestRank = (test, name, counts = new Map()) => `${test.context?.config?.displayName?.name} ${rankIn(counts, name)}`

class JestReporter {
  onTestFileStart(test) {
    emit('loading', { name: fromRoot(test.path), file: fromRoot(test.path) })
  }

  onTestCaseStart(test, { ancestorTitles, title, mode }) {
    emit('loaded', { name: fromRoot(test.path) })
    if (mode !== 'skip' && mode !== 'todo') emit('began', { name: nameOf(test.path, [...ancestorTitles, title]), rank: jestRank(test), file: fromRoot(test.path) })
  }

  onTestCaseResult(test, { ancestorTitles, title, status, failing, failureMessages, location }, finalCounts) {
    const name = nameOf(test.path, [...ancestorTitles, title])
    // A failure may yet be tried again.
    const event = status === 'failed' && !finalCounts ? 'failing' : 'ended'
    status = (status === 'passed' && !failing) || status === 'failed' ? status : 'skipped'
    emit(event, { name, rank: jestRank(test, name, finalCounts), status, message: failureMessages.join('\n'), file: fromRoot(test.path), line: location?.line })
  }

  onTestFileResult(test, result) {
    const file = fromRoot(test.path)
    emit('loaded', { name: file })
    if (result.testExecError) emit('unloaded', { name: file, file, message: result.failureMessage ?? said(result.testExecError) })
    const counts = new Map()
    for (const found of result.testResults) this.onTestCaseResult(test, found, counts)
  }
}

function hookJest() {
  const load = Module._load
  Module._load = function (name) {
    const loaded = load.apply(this, arguments)
    if (name !== 'jest-config' || !loaded.readConfigs) return loaded
    async function readConfigs(argv, ...rest) {
      if (argv.listTests || argv.showConfig || argv.clearCache || !take()) return loaded.readConfigs(argv, ...rest)
      const files = wantedFiles()
      const focus = files.length ? { _: files, runTestsByPath: true, testNamePattern: wantedTitles(), passWithNoTests: true } : {}
      const read = await loaded.readConfigs({ testLocationInResults: !argv.json, ...argv, ...focus }, ...rest)
      const reporters = [...(read.globalConfig.reporters ?? [['default', {}]]), [__filename, {}]]
      emit('started')
      return { ...read, globalConfig: Object.freeze({ ...read.globalConfig, bail: 0, reporters }) }
    }
    return Object.create(loaded, { readConfigs: { value: readConfigs, enumerable: true } })
  }
}

function patchVitest({ prototype }) {
  const { start, report } = prototype
  const told = new Map()
  const titlesOf = (task) => (task && !task.filepath ? [...titlesOf(task.suite), task.name] : [])
  const errorsOf = (task) => (task.result?.errors ?? []).map((error) => said(error) + (error.diff ? `\n${error.diff}` : '')).join('\n')

  function tell(task) {
    const state = task.result?.state ?? (task.mode === 'skip' || task.mode === 'todo' ? 'skip' : undefined)
    const filepath = task.filepath ?? task.file?.filepath
    if (!state || !filepath || told.get(task.id) === state) return
    told.set(task.id, state)
    const [file, isOver] = [fromRoot(filepath), state !== 'run' && state !== 'queued']
    const place = { name: task.filepath ? file : nameOf(filepath, titlesOf(task)), rank: task.id, file, line: task.location?.line }
    // Vitest tells of tests in batches, so a file that hangs or crashes may be all that is known.
    if (task.filepath) emit(isOver ? 'loaded' : 'loading', place)
    if (task.tasks) {
      if (state === 'fail' && errorsOf(task)) emit(task.filepath ? 'unloaded' : 'ended', { ...place, status: 'failed', message: errorsOf(task) })
      if (isOver) task.tasks.forEach(tell)
    } else if (isOver) {
      emit('ended', { ...place, status: { pass: task.fails ? 'skipped' : 'passed', fail: 'failed' }[state] ?? 'skipped', message: errorsOf(task) })
    } else {
      emit('began', place)
    }
  }

  prototype.start = function (filters) {
    if (!take()) return start.call(this, filters)
    const files = wantedFiles()
    const focus = files.length ? { testNamePattern: new RegExp(wantedTitles()), passWithNoTests: true } : {}
    for (const { config } of [this, ...this.projects]) Object.assign(config, { bail: 0, includeTaskLocation: true }, focus)
    this.report = function (event, subject) {
      if (event === 'onTestModuleQueued') emit('loading', { name: fromRoot(subject.moduleId), file: fromRoot(subject.moduleId) })
      if (event === 'onTaskUpdate') subject.flatMap(([id]) => this.state.idMap.get(id) ?? []).forEach(tell)
      if (event === 'onFinished' || event === 'onTestRunEnd') this.state.getFiles().forEach(tell)
      return report.apply(this, arguments)
    }
    emit('started')
    return start.call(this, files.length ? files : filters)
  }
}

// A reporter on the command line would displace those of the config, and Vitest's class is not exported.
function hookVitest() {
  globalThis.rtkPatchVitest = patchVitest
  function amended(url, loaded) {
    const isMeant = /\/vitest\/dist\//.test(url) && /^(class Vitest |var Vitest = class )/m.test(loaded.source)
    return isMeant ? { ...loaded, source: `${loaded.source}\n;globalThis.rtkPatchVitest(Vitest)` } : loaded
  }
  if (Module.registerHooks) return Module.registerHooks({ load: (url, context, next) => amended(url, next(url, context)) })
  const hooks = `${amended}; export const load = async (url, context, next) => amended(url, await next(url, context))`
  Module.register?.(`data:text/javascript,${encodeURIComponent(hooks)}`)
}

// Each file reports from its own process: the one that started it hears too late of a test that hangs.
function hookNodeTest() {
  const isStarter = process.execArgv.includes('--test') && !process.env.NODE_TEST_CONTEXT
  if (isStarter) forgive()
  if (isStarter && !process.execArgv.some((option) => /test-isolation=none/.test(option))) return emit('started')
  const entry = process.argv[1]
  const [titles, begun, names, counts] = [[], [], new Map(), new Map()]
  let isOurs = Boolean(process.env.NODE_TEST_CONTEXT && entry) && take()
  if (isOurs) {
    const [file, files] = [fromRoot(entry), wantedFiles()]
    if (files.length && !files.includes(fileOf(file))) process.exit(0)
    let message = ''
    emit('loading', { name: file, file })
    process.on('uncaughtExceptionMonitor', (error) => (message = said(error)))
    process.on('exit', (code) => {
      emit('loaded', { name: file })
      // A file without tests is itself one.
      if (!names.size) emit(code ? 'unloaded' : 'ended', { name: file, file, status: code ? 'failed' : 'passed', message })
    })
  }

  function listen(stream) {
    const keyOf = (test) => stringify([test.nesting, test.file, test.line, test.column, test.name])
    const placeOf = (test) => (test.file ? { file: fromRoot(test.file.startsWith('file:') ? require('url').fileURLToPath(test.file) : test.file), line: test.line } : {})
    const unitOf = (test) => (isStarter ? placeOf(test).file && path.join(request.root, placeOf(test).file) : entry) ?? '.'
    function ended(test) {
      const [known, error] = [names.get(keyOf(test))?.shift(), test.details?.error]
      if (!known || (test.details?.type === 'suite' && (!error || error.failureType === 'subtestsFailed'))) return known && emit('withdrawn', known)
      const status = test.skip || test.todo ? 'skipped' : error ? 'failed' : 'passed'
      emit('ended', { ...known, status, message: error ? said(error.cause ?? error) : '', ...placeOf(test) })
    }
    EventEmitter.prototype.on.call(stream, 'test:dequeue', (test) => {
      if (!names.size && entry) emit('loaded', { name: fromRoot(entry) })
      // Only the innermost is to blame for a hang.
      if (begun[test.nesting - 1]) emit('withdrawn', begun[test.nesting - 1])
      titles.splice(test.nesting, Infinity, test.name)
      const name = nameOf(unitOf(test), titles)
      const known = (begun[test.nesting] = { name, rank: rankIn(counts, name) })
      names.set(keyOf(test), [...(names.get(keyOf(test)) ?? []), known])
      emit('began', { ...known, ...placeOf(test) })
    })
    for (const event of ['test:complete', 'test:pass', 'test:fail']) EventEmitter.prototype.on.call(stream, event, ended)
  }

  // A reporter in NODE_OPTIONS would displace the usual one, or upset the count of the user's destinations.
  const EventEmitter = require('events')
  const { init } = EventEmitter
  EventEmitter.init = function () {
    const result = init.apply(this, arguments)
    if (this.constructor?.name === 'TestsStream') {
      if (isOurs || take()) {
        listen(this)
        if (!isOurs) {
          emit('started')
          forgive()
        }
      }
      isOurs = false
    }
    return result
  }
}

// The shim has taken itself off PATH, and a script of npm's may yet set NODE_OPTIONS anew.
function restoreShim() {
  const [shim, folders] = [path.join(__dirname, 'bin', 'node'), (process.env.PATH ?? '').split(path.delimiter)]
  if (process.env.PATH && fs.existsSync(shim) && !folders.includes(shim)) process.env.PATH = [shim, ...folders].join(path.delimiter)
}

// A package's script may have a default for the variable. The shim sets it again.
function leaveUnset() {
  const isMeant = process.env.REASONING_UNSET?.includes('NODE_OPTIONS') && /[\\/](p?npm|yarn)(-cli)?(\.c?js)?$/.test(process.argv[1])
  if (isMeant && process.env.NODE_OPTIONS === `--require "${path.join(process.env.REASONING_PYTHON_HOOKS, '../node.cjs')}" `) delete process.env.NODE_OPTIONS
}

module.exports = JestReporter
const asked = process.env.REASONING_TESTS
if (asked && !(TAKEN in process.env) && require('worker_threads').isMainThread && fs.existsSync(asked)) {
  request = JSON.parse(fs.readFileSync(asked, 'utf8'))
  restoreShim()
  leaveUnset()
  if (/[\\/]vitest(\.mjs)?$/.test(process.argv[1])) {
    hookVitest()
  } else {
    hookJest()
    hookNodeTest()
  }
}
