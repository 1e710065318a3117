"""Each crate's folders import only those before them, and no files import each other."""

import graphlib
import re
from pathlib import Path

import pytest

CRATES = Path(__file__).parents[2] / "crates"
LAYERS = {
    "leapgrid": (
        "graph grid geometry terrain kernel subgoals moves costs patches scene restoration play"
    ),
    "leapgrid-io": (
        "files text geo formats settings layers map report picture output study options "
        "questions job contest"
    ),
    "leapgrid-cli": "commands",
    "leapgrid-py": "",
}
SHARED = {"cpu", "error", "memory", "watch"}
"""The engine's errors name cells, and its cells give errors."""


def expand(tree):
    """The paths of a `use` tree."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = ",".join(group[1] + item for item in group[2].split(",") if item)
        tree = tree[: group.start()] + paths + tree[group.end() :]
    return [path.split("::") for path in tree.split(",")]


class Crate:
    def __init__(self, name):
        root, self.code = CRATES / name / "src", {}
        for file in root.rglob("*.rs"):
            parts = file.relative_to(root).with_suffix("").parts
            code = re.split(r"#\[cfg\(test\)\]\nmod \w+ \{", file.read_text(encoding="utf-8"))[0]
            if "tests" not in parts:
                module = parts[:-1] if parts[-1] in ("mod", "lib") else parts
                self.code[module] = re.sub(r"//.*", "", code)

    def uses(self, module):
        trees = re.findall(r"\buse ([^;]+);", self.code[module])
        return [path for tree in trees for path in expand(re.sub(r" as \w+|\s", "", tree))]

    def paths(self, module):
        inline = re.findall(r"\bcrate(?:::\w+)+\b(?!:)", self.code[module])
        return self.uses(module) + [path.split("::") for path in inline]

    def home(self, module, path):
        """The module that defines what `path` names, through any re-exports."""
        if path[0] not in ("crate", "super", "self") and (*module, path[0]) not in self.code:
            return None
        for name in path:
            if name in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[name]
            elif (*module, name) in self.code:
                module = (*module, name)
            else:
                passed_on = [p for p in self.uses(module) if p[-1] == name and p != path]
                return self.home(module, passed_on[0]) if passed_on else module
        return module

    def imports(self):
        homes = {m: {self.home(m, path) for path in self.paths(m)} for m in self.code if m}
        return {module: used - {None, module} for module, used in homes.items()}


@pytest.mark.parametrize("name", LAYERS)
def test_no_folder_imports_a_later_one(name):
    order, imports = LAYERS[name].split(), Crate(name).imports()
    assert {module[0] for module in imports if len(module) > 1} == set(order)
    for module, used in imports.items():
        if module[0] in order:
            later = order[order.index(module[0]) + 1 :]
            assert not [other for other in used if other and other[0] in later], module


@pytest.mark.parametrize("name", LAYERS)
def test_no_files_import_each_other(name):
    imports = Crate(name).imports()
    assert sum(map(len, imports.values())) > len(imports)
    files = {module: used for module, used in imports.items() if module[0] not in SHARED}
    graphlib.TopologicalSorter(files).prepare()
