"""Lets a file of tests load on a source that lacks some of what it imports, so that only the tests which use that fail."""
import ast
import builtins
import functools
import sys
import types


class Missing:
    def __init__(self, name):
        self.name_of_missing = name

    def __getattr__(self, attribute):
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        self()

    def __call__(self, *args, **kwargs):
        raise ImportError("cannot import name %r" % self.name_of_missing)

    __eq__ = __ne__ = __bool__ = __str__ = __call__
    __hash__ = object.__hash__


@functools.lru_cache(maxsize=None)
def unguarded_lines(path):
    """An import within `try` or `if` has its own way to do without."""
    with open(path, "rb") as source:
        statements = ast.parse(source.read()).body
    return {node.lineno for node in statements if isinstance(node, (ast.Import, ast.ImportFrom))}


def stand_in_for_missing_names(is_foreign):
    real = builtins.__import__

    def lenient(name, globals=None, locals=None, fromlist=(), level=0):
        path = globals.get("__file__") if isinstance(globals, dict) and globals is locals else None
        if not (path and is_foreign(path) and sys._getframe(1).f_lineno in unguarded_lines(path)) or "*" in (fromlist or ()):
            return real(name, globals, locals, fromlist, level)
        try:
            module = real(name, globals, locals, fromlist, level)
        except ModuleNotFoundError as error:
            if (error.name or "").rpartition(".")[2] not in name.split("."):
                raise
            if not fromlist:
                return sys.modules.get(name.partition(".")[0]) or Missing(name)
            module = None
        if all(hasattr(module, wanted) for wanted in fromlist or ()):
            return module
        return types.SimpleNamespace(**{wanted: getattr(module, wanted, Missing(wanted)) for wanted in fromlist})

    builtins.__import__ = lenient
