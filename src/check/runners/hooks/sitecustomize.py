"""Loaded by every Python that a check starts. It waits for a test runner to be imported, and does nothing else."""
import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
WATCHED = {"_pytest.config": "patch_pytest", "unittest": "patch_unittest", "doctest": "patch_doctest"}
hooks = {}


def load(file, **names):
    path = os.path.join(HERE, file)
    names["__name__"] = "rtk_" + file[:-3]
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), names)
    return names


def patch(module):
    if not hooks:
        hooks.update(load("runners.py", REQUEST=request))
        foreign = set(hooks["request"]["foreign_tests"])
        if foreign:
            load("imports.py")["stand_in_for_missing_names"](lambda path: hooks["from_root"](path) in foreign)
    hooks[WATCHED[module.__name__]](module)


class Loader(object):
    def __init__(self, real):
        self.real = real

    def __getattr__(self, name):
        return getattr(self.real, name)

    def get_code(self, name):
        """`python -m doctest` runs the module's code without importing it, which would leave nothing to patch."""
        if name != "doctest":
            return self.real.get_code(name)
        return compile("import doctest, sys; sys.exit(doctest._test())", "<doctest>", "exec")

    def exec_module(self, module):
        module.__loader__ = module.__spec__.loader = self.real
        self.real.exec_module(module)
        patch(module)


class Finder(object):
    def find_spec(self, name, path=None, target=None):
        if name not in WATCHED:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1:]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec:
                if hasattr(spec.loader, "exec_module"):
                    spec.loader = Loader(spec.loader)
                return spec


request = os.environ.get("REASONING_TESTS")
if request and os.path.exists(request) and sys.version_info >= (3, 6):
    sys.meta_path.insert(0, Finder())

# This file hides any other of its name.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError as error:
    if getattr(error, "name", "sitecustomize") != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", this)
