"""Write docs/reference.md from the docstrings: python recipes/reference.py"""

import inspect
import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import vihje
from vihje.archive import Archive, Query
from vihje.evaluation import Result
from vihje.formats import Columns

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
INTRODUCTION = """# Python reference

`python recipes/reference.py` generates this page from the docstrings. [Using Vihje from
Python](python.md) has examples.
"""
OTHERS = {
    "vihje.formats.Columns": Columns,
    "vihje.evaluation.Result": Result,
    "vihje.archive.Archive": Archive,
    "vihje.archive.Query": Query,
}


def page() -> str:
    public = {f"vihje.{name}": getattr(vihje, name) for name in vihje.__all__} | OTHERS
    return "\n".join([INTRODUCTION, *(section(name, item) for name, item in public.items())])


def section(name: str, item: object) -> str:
    parts = [f"## {name}", f"`{signature(name, item)}`", markdown(inspect.getdoc(item))]
    for member_name, member in vars(item).items() if inspect.isclass(item) else ():
        is_public = member_name == "__call__" or not member_name.startswith("_")
        is_code = inspect.isfunction(member) or isinstance(member, property)
        if is_public and is_code and (text := inspect.getdoc(member)):
            heading = signature(f"{item.__name__}.{member_name}", member)
            parts += [f"**`{heading}`**", markdown(text)]
    return "\n\n".join(parts) + "\n"


def signature(name: str, item: object) -> str:
    """Without the types, which an editor shows, and with only the plain defaults."""
    if isinstance(item, property) or (inspect.isclass(item) and issubclass(item, Exception)):
        return name
    if is_dataclass(item):
        return f"{name}({', '.join(field.name for field in fields(item))})"
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(item).parameters.values()
        if parameter.name != "self"
    ]
    return f"{name}{inspect.Signature(parameters)}"


def markdown(docstring: str) -> str:
    """The lists of arguments and attributes become bullets, and examples become code."""
    text = re.sub(r"(?m)^(Args|Attributes):\n", "", docstring)
    text = re.sub(r"(?m)^ {4}([*\w]+): ", r"- `\1`: ", text).replace("\n" + " " * 8, "\n  ")
    return re.sub(r"(?m)(^>>> .*(\n.+)*)", r"```pycon\n\1\n```", text)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
