"""Options that several commands share. None stands for not given, so a config file can decide."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from vihje.formats import Columns

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path()


def _option_group(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def _multi(*names: str, **details: Any) -> Callable[[Any], Any]:
    return click.option(*names, multiple=True, callback=lambda _c, _p, got: got or None, **details)


def _local_config(_context: object, _option: object, given: str | None) -> str | None:
    return given or ("vihje.toml" if Path("vihje.toml").is_file() else None)


def _parse_pairs(_context: object, _option: object, given: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in given):
        raise click.BadParameter("write each as key=value.")
    return dict(pair.split("=", 1) for pair in given)


def _layer_names(_context: object, _argument: object, typed: str) -> list[str]:
    from vihje.layers import layers

    return [name for name in layers() if name.startswith(typed)]


layer = click.argument("layer", type=str.lower, shell_complete=_layer_names)

columns = _option_group(
    _multi("--text-column", metavar="NAME", help="A table's column of text. Repeat for several."),
    click.option("--id-column", metavar="NAME", help="A table's column of identifiers."),
    click.option("--date-column", metavar="NAME", help="A table's column of dates."),
    click.option("--encoding", metavar="NAME", help="The encoding of files not in Unicode."),
)
gold_columns = _option_group(
    columns, click.option("--gold-column", metavar="NAME", help="A table's column of gold labels.")
)


def pop_columns(given: dict[str, Any]) -> "Columns":
    """Take the values of `columns` or `gold_columns` out of a command's keywords."""
    from vihje.config import Settings

    names = [name for name in given if name.endswith("_column") or name == "encoding"]
    return Settings.load(**{name: given.pop(name) for name in names}).columns


config = click.option(
    "--config", type=PATH, callback=_local_config, help="Settings.  [default: ./vihje.toml]"
)

models = _option_group(
    config,
    click.option("--language", metavar="CODE", help="fi, et, sv or en.  [default: identified]"),
    _multi("--subjects", type=PATH, help="yso, a model or a vocabulary. Repeat for several."),
    _multi("--subject-limit", metavar="NAME=N", help="The limit for one vocabulary of several."),
    click.option("--vocab", type=PATH, help="A new release of the subject model's vocabulary."),
    _multi("--exclude", metavar="URI|LABEL|FILE", help="Concepts never to suggest."),
    click.option("--label-language", metavar="CODE", help="Show labels in this language."),
    click.option("--topics", metavar="MODEL|FILE|a,b,c", help="[default: news topics]"),
    click.option("--names", help="accurate, fast, rules or a model.  [default: accurate]"),
    _multi("--name-list", type=PATH, help="Names and their types, which overrule the tagger."),
    _multi("--register", type=PATH, help="A business register. Repeat for each country."),
    _multi("--aliases", type=PATH, help="Other names of registered organisations."),
    click.option("--sentiment", type=PATH, help="A model of your own.  [default: the packaged]"),
    click.option("--device", metavar="NAME", help="cpu or cuda.  [default: cpu]"),
    click.option("--limit", type=int, help="Findings in each ranked layer.  [default: 10]"),
    click.option("--threshold", type=float, help="The lowest score to keep.  [default: 0]"),
    click.option("--jobs", type=int, help="Cores to use.  [default: all]"),
)

training = _option_group(
    click.option("--set", "options", multiple=True, callback=_parse_pairs, metavar="KEY=VALUE",
                 help="A setting of the method. Repeat for several."),
    click.option("--vocab", type=PATH, help="subjects: the vocabulary, as SKOS, TSV or CSV."),
    click.option("--language", metavar="CODE", help="fi, et, sv or en.  [default: identified]"),
    click.option("--background", type=PATH, help="subjects: yso or a model, as one more source."),
    _multi("--source", metavar="METHOD|MODEL|URL", help="subjects: a source of an ensemble."),
    click.option("--topics", metavar="FILE|a,b,c", help="topics: the labels."),
    _multi("--subjects", type=PATH, help="topics: subjects, for a method that uses them."),
    _multi("--teacher", metavar="MODEL", help="names: a tagger to learn from."),
    _multi("--unlabelled", type=PATH, help="names: text for the teacher to label."),
)  # fmt: skip
