"""Has pytest, unittest and doctest write the events that events.rs reads. sitecustomize.py sets REQUEST."""
import contextlib
import functools
import inspect
import json
import os
import re
import sys
import traceback
import zlib

# Tests replace these, or the whole file system.
from json import dumps
from os import getpid, write
from os.path import isabs, join, normpath

TAKEN = "REASONING_TESTS_TAKEN"
STATUSES = ("skipped", "passed", "failed")

with open(REQUEST, encoding="utf-8") as file:
    request = json.load(file)
ROOT, ONLY, START = join(request["root"], ""), set(request["only"]), os.getcwd()
events = None
reporter = None


def is_nested():
    return reporter is not None or TAKEN in os.environ


def emit(event, **fields):
    global events
    # A test's forked child may go on running the suite.
    if reporter in (None, getpid()):
        if events is None:
            events = os.open(request["events"], os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0))
        texts = {key: value.encode("utf-8", "backslashreplace").decode() for key, value in fields.items() if isinstance(value, str)}
        write(events, (dumps({"event": event, "process": getpid(), **fields, **texts}) + "\n").encode())


@contextlib.contextmanager
def reporting():
    """Until it ends, any other runner in this process or below it is some test's own business."""
    global reporter
    reporter, os.environ[TAKEN] = getpid(), "1"
    try:
        yield
    finally:
        reporter = None
        os.environ.pop(TAKEN, None)


def from_root(path):
    path = normpath(str(path) if isabs(path) else join(START, path))
    return (path[len(ROOT):] if path.startswith(ROOT) else path).replace(os.sep, "/")


def stable(name):
    return re.sub(r" at 0x[0-9a-fA-F]+", "", name.replace(ROOT, "").replace(ROOT[:-1], "."))


def wanted_among(names):
    """A case that is not found under its name, which may have had a secret in it, stands for all of its test's cases."""
    def test_of(name):
        file, _, rest = name.partition("::")
        return file, rest.partition("[")[0]

    unmatched = {test_of(name) for name in ONLY.difference(names)}
    return {name for name in names if name in ONLY or test_of(name) in unmatched}


class Outcome:
    """What has been heard of one test. The gravest part counts."""

    def __init__(self, name, **place):
        self.name, self.place, self.status, self.messages = name, place, "skipped", []
        self.subtests = {}

    def begin(self):
        emit("began", name=self.name, **self.place)
        return self

    def add(self, status, message=""):
        self.status = max(self.status, status, key=STATUSES.index)
        self.messages += [message] if message else []
        return self

    def note_subtest(self, subtest, has_passed):
        with contextlib.suppress(Exception):
            digest = "%x" % zlib.crc32(stable(str(subtest)).encode("utf-8", "backslashreplace"))
            self.subtests[digest] = has_passed and self.subtests.get(digest, True)

    def end(self):
        subtests = self.subtests if self.status == "failed" else {}
        emit("ended", name=self.name, status=self.status, message="\n".join(self.messages), subtests=subtests, **self.place)


def patch_pytest(module):
    hook, get_config = module.hookimpl, module.get_config

    class Plugin:
        def __init__(self, config):
            self.config, self.is_nested, self.running = config, is_nested(), {}

        def name_of(self, nodeid):
            file, separator, rest = nodeid.partition("::")
            folder = getattr(self.config, "rootpath", None) or self.config.rootdir
            return stable(from_root(join(str(folder), file)) + separator + rest)

        def outcome_of(self, nodeid, location):
            file, line = self.name_of(location[0]), location[1]
            return Outcome(self.name_of(nodeid), rank=nodeid, file=file, line=line + 1 if isinstance(line, int) and line >= 0 else None)

        def is_ours(self):
            return not self.is_nested or getattr(self.config, "workerinput", {}).get("rtk")

        @hook(hookwrapper=True)
        def pytest_load_initial_conftests(self):
            error = (yield).excinfo
            if error and not self.is_nested and isinstance(error[1], module.ConftestImportFailure):
                name = from_root(str(error[1].path))
                emit("unloaded", name=name, file=name, message="".join(traceback.format_exception(*error)))

        @hook(hookwrapper=True, tryfirst=True)
        def pytest_cmdline_main(self, config):
            self.is_nested = self.is_nested or config.option.collectonly
            if self.is_ours():
                vars(config.option).update(maxfail=0, continue_on_collection_errors=True, stepwise=False, lf=False)
            if self.is_nested:
                yield
                return
            with reporting():
                yield

        @hook(optionalhook=True)
        def pytest_configure_node(self, node):
            node.workerinput["rtk"] = not self.is_nested

        def pytest_sessionstart(self):
            if not self.is_nested:
                emit("started")

        @hook(hookwrapper=True)
        def pytest_make_collect_report(self, collector):
            is_file = not self.is_nested and collector.nodeid.endswith(".py")
            if is_file:
                emit("loading", name=self.name_of(collector.nodeid))
            error = (yield).excinfo
            if is_file and not error:
                emit("loaded", name=self.name_of(collector.nodeid))

        def pytest_collectreport(self, report):
            if report.failed and not self.is_nested:
                name = self.name_of(report.nodeid)
                emit("unloaded", name=name, file=name.partition("::")[0], message=report.longreprtext)

        @hook(trylast=True)
        def pytest_collection_modifyitems(self, items):
            if ONLY and self.is_ours():
                wanted = wanted_among([self.name_of(item.nodeid) for item in items])
                items[:] = [item for item in items if self.name_of(item.nodeid) in wanted]

        def pytest_runtest_logstart(self, nodeid, location):
            if not self.is_nested:
                self.running[nodeid] = self.outcome_of(nodeid, location).begin()

        def pytest_runtest_logreport(self, report):
            if self.is_nested:
                return
            outcome = self.running.get(report.nodeid) or self.outcome_of(report.nodeid, report.location)
            if hasattr(report, "context"):
                outcome.note_subtest(report.context, not report.failed)
            if report.failed:
                outcome.add("failed", report.longreprtext)
            elif report.passed and report.when == "call":
                outcome.add("passed")
            # xdist tells of a worker's crash in a phase of its own.
            if report.when not in ("setup", "call"):
                self.running.pop(report.nodeid, None)
                outcome.end()

        def pytest_sessionfinish(self, session):
            # A rerun goes on to the check's next command, though tests have failed or none was wanted.
            if ONLY and not self.is_nested and session.exitstatus in (1, 5):
                session.exitstatus = 0

    @functools.wraps(get_config)
    def with_plugin(*args, **kwargs):
        config = get_config(*args, **kwargs)
        config.pluginmanager.register(Plugin(config), "rtk-%x" % id(Plugin))
        return config

    module.get_config = with_plugin


def outcome_of_doctest(test):
    file = from_root(test.filename) if test.filename else None
    name = test.name.replace("__main__.", "")
    return Outcome(stable("%s::%s (doctest)" % (file or "", name)), file=file, line=(test.lineno or 0) + 1)


def patch_doctest(doctest):
    run = doctest.DocTestRunner.run

    @functools.wraps(run)
    def reported(self, test, compileflags=None, out=None, clear_globs=True):
        if is_nested() or not test.examples:
            return run(self, test, compileflags, out, clear_globs)
        said, say = [], out or sys.stdout.write
        self.optionflags &= ~doctest.FAIL_FAST
        with reporting():
            outcome = outcome_of_doctest(test).begin()
            result = run(self, test, compileflags, lambda text: (said.append(text), say(text)), clear_globs)
            if result.failed:
                outcome.add("failed", "".join(said))
            elif result.attempted > getattr(result, "skipped", 0):
                outcome.add("passed")
            outcome.end()
        return result

    doctest.DocTestRunner.run = reported


def patch_unittest(unittest):
    Suite, Loader, FailedTest = unittest.TestSuite, unittest.TestLoader, unittest.loader._FailedTest
    run, find_test_path, load_from_name = Suite.run, Loader._find_test_path, Loader.loadTestsFromName
    suites_run, ranks = [], {}

    def cases_in(test):
        if isinstance(test, unittest.BaseTestSuite):
            return [case for inner in test._tests for case in cases_in(inner)]
        return [test] if isinstance(test, unittest.TestCase) else []

    def outcome_of(test):
        outcome = unranked(test)
        outcome.place["rank"] = "%09d" % ranks.setdefault(id(test), len(ranks))
        return outcome

    def unranked(test):
        if hasattr(test, "_dt_test"):
            return outcome_of_doctest(test._dt_test)
        kind = type(test)
        file = getattr(sys.modules.get(kind.__module__), "__file__", None)
        name, prefix = test.id(), "%s.%s." % (kind.__module__, kind.__qualname__)
        if file and name.startswith(prefix) and not kind.__module__.startswith("unittest."):
            name = "::".join([from_root(file), *kind.__qualname__.split("."), name[len(prefix):]])
        code = getattr(inspect.unwrap(getattr(kind, test._testMethodName, None)), "__code__", None)
        return Outcome(stable(name), **({"file": from_root(code.co_filename), "line": code.co_firstlineno} if code else {}))

    def keep_only(suite, is_wanted):
        for inner in suite._tests:
            if isinstance(inner, unittest.BaseTestSuite):
                keep_only(inner, is_wanted)
        suite._tests = [test for test in suite._tests if not isinstance(test, unittest.TestCase) or is_wanted(test)]

    def listen(result, of_fixture):
        """Gives the names of the methods that it has put on `result`."""
        running = {}

        def heard(status, test, error=None, message=""):
            if error:
                message += unittest.TestResult()._exc_info_to_string(error, test)
            test = test.test_case if isinstance(test, unittest.case._SubTest) else test
            if isinstance(test, FailedTest):
                unit = getattr(test, "rtk_unit", test._testMethodName)
                emit("unloaded", name=unit, file=unit if unit.endswith(".py") else None, message=message)
            elif id(test) in running:
                running[id(test)].add(status, message)
            elif isinstance(test, unittest.TestCase):
                outcome_of(test).add(status, message).end()
            else:
                # As in `setUpClass (tests.test_a.Suite)`.
                for outcome in of_fixture.get(test.id().partition("(")[2][:-1], []):
                    outcome.add(status, message).end()

        def began(test):
            if isinstance(test, unittest.TestCase) and not isinstance(test, FailedTest):
                running[id(test)] = outcome_of(test).begin()

        def heard_subtest(test, subtest, err):
            if id(test) in running:
                running[id(test)].note_subtest(subtest, not err)
            heard("failed", test, err, "%s\n" % subtest) if err else heard("passed", test)

        listeners = {
            "startTest": began,
            "stopTest": lambda test: id(test) in running and running.pop(id(test)).end(),
            "addSuccess": lambda test: heard("passed", test),
            "addError": lambda test, err: heard("failed", test, err),
            "addFailure": lambda test, err: heard("failed", test, err),
            "addSkip": lambda test, reason: heard("skipped", test),
            "addUnexpectedSuccess": lambda test: heard("failed", test, message="It passed, and was expected to fail."),
            "addSubTest": heard_subtest,
        }

        def after(method, listener):
            return lambda *args, **kwargs: (method(*args, **kwargs), listener(*args, **kwargs))[0]

        names = [name for name in listeners if hasattr(result, name)]
        for name in names:
            setattr(result, name, after(getattr(result, name), listeners[name]))
        return names

    @functools.wraps(run)
    def reported(self, result, debug=False):
        if is_nested() or debug:
            return run(self, result, debug)
        suites_run.append(None)
        outcomes = {id(test): outcome_of(test) for test in cases_in(self)}
        wanted = wanted_among([outcome.name for outcome in outcomes.values()])

        def is_wanted(test):
            return isinstance(test, FailedTest) or outcomes[id(test)].name in wanted

        # A run of no tests would fail, and keep the check from its next command.
        if ONLY and any(map(is_wanted, cases_in(self))):
            keep_only(self, is_wanted)
        of_fixture = {}
        for test in cases_in(self):
            for owner in (type(test).__module__, unittest.util.strclass(type(test))):
                of_fixture.setdefault(owner, []).append(outcomes[id(test)])
        result.failfast = False
        if ONLY:
            result.wasSuccessful = lambda: True
        with reporting():
            emit("started")
            names = listen(result, of_fixture)
            try:
                return run(self, result, debug)
            finally:
                for name in names:
                    delattr(result, name)

    def loaded(unit, load, suite_in):
        if is_nested():
            return load()
        runs_before = len(suites_run)
        emit("loading", name=unit)
        try:
            found = load()
        except BaseException:
            # A module may run its own tests as it is imported, and exit.
            if len(suites_run) == runs_before:
                emit("unloaded", name=unit, file=unit if unit.endswith(".py") else None, message=traceback.format_exc())
            raise
        finally:
            emit("loaded", name=unit)
        for test in cases_in(suite_in(found)):
            if isinstance(test, FailedTest):
                vars(test).setdefault("rtk_unit", unit)
        return found

    def file_of(dotted):
        parts = dotted.split(".")
        files = (join(START, *parts[:count]) + ".py" for count in range(len(parts), 0, -1))
        return next((from_root(file) for file in files if os.path.isfile(file)), dotted)

    @functools.wraps(find_test_path)
    def find_reported(self, path, *args, **kwargs):
        return loaded(from_root(path), lambda: find_test_path(self, path, *args, **kwargs), lambda found: found[0])

    @functools.wraps(load_from_name)
    def load_reported(self, name, module=None):
        return loaded(file_of(name), lambda: load_from_name(self, name, module), lambda found: found)

    Suite.run, Loader._find_test_path, Loader.loadTestsFromName = reported, find_reported, load_reported
